package main

import (
	"bytes"
	"compress/gzip"
	"context"
	_ "embed" // the starting book
	"encoding/xml"
	"fmt"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const bookName = "book.gnucash"

//go:embed book.xml
var startingBook string

// gnuCashSettings turn off the dialogs of a first start, and the automatic saving that would do a task's last step for it.
const gnuCashSettings = `[org/gnucash/GnuCash/dialogs/tip-of-the-day]
show-at-startup=false
[org/gnucash/GnuCash/dialogs/new-user]
first-startup=false
[org/gnucash/GnuCash/general]
show-splash-screen=false
autosave-interval-minutes=0.0
`

// gnuCash is GnuCash in Russian, on a small book.
type gnuCash struct{}

func (gnuCash) prepare(_ context.Context, home, _ string) (stage, error) {
	return stage{
		target: []string{"--app", "gnucash " + bookName},
		env: map[string]string{
			"HOME": home, "LC_ALL": "ru_RU.UTF-8", "LANG": "ru_RU.UTF-8", "LANGUAGE": "ru",
			"GSETTINGS_BACKEND": "keyfile", "XDG_CONFIG_HOME": filepath.Join(home, ".config"),
		},
		read:  func(context.Context) (facts, error) { return readBook(filepath.Join(home, bookName)) },
		close: func() {},
	}, writeFiles(home, map[string]string{bookName: startingBook, ".config/glib-2.0/settings/keyfile": gnuCashSettings})
}

type book struct {
	Accounts []struct {
		ID     string `xml:"id"`
		Name   string `xml:"name"`
		Type   string `xml:"type"`
		Parent string `xml:"parent"`
	} `xml:"book>account"`
	Transactions []struct {
		Description string `xml:"description"`
		Splits      []struct {
			Account string `xml:"account"`
			Value   string `xml:"value"`
		} `xml:"splits>split"`
	} `xml:"book>transaction"`
}

// readBook gives each account's type and parent, and each transaction's amounts.
func readBook(path string) (facts, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// GnuCash compresses the book when it saves.
	var text io.Reader = bytes.NewReader(content)
	if unpacked, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
		text = unpacked
	}
	var b book
	if err := xml.NewDecoder(text).Decode(&b); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	all, names := facts{}, map[string]string{}
	for _, a := range b.Accounts {
		names[a.ID] = a.Name
	}
	for _, a := range b.Accounts {
		all.add("account "+a.Name, a.Type+" in "+names[a.Parent])
	}
	for _, t := range b.Transactions {
		var amounts []string
		for _, split := range t.Splits {
			value, ok := new(big.Rat).SetString(split.Value)
			if !ok {
				return nil, fmt.Errorf("%s: %q is not an amount", path, split.Value)
			}
			amounts = append(amounts, names[split.Account]+" "+value.FloatString(2))
		}
		slices.Sort(amounts)
		all.add("transaction "+t.Description, strings.Join(amounts, ", "))
	}
	return all, nil
}
