package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"oko/internal/onec"
	"oko/internal/practice"
	"oko/testclient/bridge"
)

// practiceBase is served from this process, so that its data outlive Oko's run. To Oko it is any server base.
type practiceBase struct {
	faults []string
	// warehouse, if not nil, holds the fields of one more starting warehouse.
	warehouse map[string]string
}

var storedTypes = []string{"Справочник.Контрагенты", "Справочник.Номенклатура", "Справочник.Склады", "Документ.ПоступлениеТоваровУслуг"}

func (p practiceBase) prepare(ctx context.Context, _, okoBinary string) (stage, error) {
	server, err := practice.Serve(practice.Options{Faults: p.faults, Seed: 1})
	if err != nil {
		return stage{}, err
	}
	stop := func() { _ = server.Close() } // it holds nothing but memory
	entry := onec.Base{Server: server.Connection(), Platform: okoBinary, Bridge: &onec.Bridge{URL: server.BridgeURL()}}
	entry.User, entry.Password = server.Credentials()
	data, err := connect(entry)
	if err == nil && p.warehouse != nil {
		err = data.send(ctx, command{Command: "CreateCatalogItem", Catalog: "Склады", Fields: p.warehouse}, &struct{}{})
	}
	if err != nil {
		stop()
		return stage{}, err
	}
	return stage{target: []string{"--base", "eval"}, bases: map[string]onec.Base{"eval": entry}, read: data.read, close: stop}, nil
}

// baseData reads a base through its bridge.
type baseData struct{ service *bridge.Service }

func connect(entry onec.Base) (baseData, error) {
	service, err := bridge.NewService(bridge.Endpoint{URL: entry.Bridge.URL, User: entry.User, Password: entry.Password})
	return baseData{service}, err
}

type command struct {
	Command string            `json:"command"`
	Text    string            `json:"text,omitempty"`
	Limit   int               `json:"limit,omitempty"`
	Kind    string            `json:"kind,omitempty"`
	Name    string            `json:"name,omitempty"`
	UUID    string            `json:"uuid,omitempty"`
	Catalog string            `json:"catalog,omitempty"`
	Fields  map[string]string `json:"fields,omitempty"`
}

func (d baseData) send(ctx context.Context, c command, answer any) error {
	request, _ := json.Marshal(c) // plain data
	reply, err := d.service.Command(ctx, request)
	if err != nil {
		return fmt.Errorf("the practice base, %s: %w", c.Command, err)
	}
	return json.Unmarshal(reply, answer)
}

type storedValue struct{ Type, Presentation, UUID string }

func (v storedValue) String() string { return strings.ReplaceAll(v.Presentation, "\u00a0", " ") }

func (v storedValue) empty() bool {
	return v.Presentation == map[string]string{"Булево": "Нет", "Число": "0", "Дата": "01.01.0001 0:00:00"}[v.Type]
}

type storedObject struct {
	Fields map[string]storedValue
	Tables map[string][]map[string]storedValue
}

// read gives every field of every object, in places such as "Склады 2/Адрес".
func (d baseData) read(ctx context.Context) (facts, error) {
	all := facts{}
	for _, fullName := range storedTypes {
		var list struct{ Rows []map[string]storedValue }
		if err := d.send(ctx, command{Command: "Query", Text: "ВЫБРАТЬ Ссылка ИЗ " + fullName, Limit: 10000}, &list); err != nil {
			return nil, err
		}
		kind, name, _ := strings.Cut(fullName, ".")
		for _, row := range list.Rows {
			var o storedObject
			if err := d.send(ctx, command{Command: "GetObject", Kind: kind, Name: name, UUID: row["Ссылка"].UUID}, &o); err != nil {
				return nil, err
			}
			o.addTo(all, name)
		}
	}
	return all, nil
}

func (o storedObject) addTo(all facts, typeName string) {
	object := typeName + " " + strings.TrimLeft(o.Fields["Код"].Presentation+o.Fields["Номер"].Presentation, "0") + "/"
	for name, value := range o.Fields {
		if !value.empty() && !slices.Contains([]string{"Ссылка", "Код", "Номер"}, name) {
			all.add(object+name, value.String())
		}
	}
	// Rows go by their goods: no task asks for an order.
	for _, row := range o.Tables["Товары"] {
		all.add(object+"Товары/"+row["Номенклатура"].String(), fmt.Sprintf("%s × %s", row["Количество"], row["Цена"]))
	}
}
