package tesseract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"oko/internal/lang"
)

// A resident process takes the names of images on its standard input, and prints the words of each as a page of one
// table. Nothing marks the end of a page, so each sheet is followed by a tiny image with no text.
// Both are files in memory that the process inherits: what is on the screen never reaches a disk.
const sheetAndEndMark = "/proc/self/fd/3\n/proc/self/fd/4\n"

// printsAsItGoes reports whether the program is version 5 or later. Version 4 holds its table back until it exits.
func (e *Engine) printsAsItGoes() bool {
	ctx, cancel := context.WithTimeout(e.life, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, e.Program(), "--version")
	cmd.Env, cmd.WaitDelay = environment(), time.Second
	// A program that does not tell is run once for each image, and that run reports what is wrong.
	out, _ := cmd.Output()
	var major int
	_, _ = fmt.Sscanf(string(out), "tesseract %d", &major)
	return major >= 5
}

func (e *Engine) startResident(args []string) (*process, error) {
	sheet, sheetErr := memoryFile()
	mark, err := memoryFile()
	if err = cmp.Or(sheetErr, err); err == nil {
		_, err = mark.Write(portableGraymap(image.NewGray(image.Rect(0, 0, 8, 8))))
	}
	files := []*os.File{sheet, mark}
	if err != nil {
		closeAll(files)
		return nil, lang.Errorf("starting tesseract: %w", err)
	}
	p, err := e.start(append(args, "-c", "stream_filelist=1"), files)
	if err == nil {
		p.sheet = sheet
	}
	return p, err
}

// readNext returns the table of one more image, and leaves the process waiting.
func (p *process) readNext(ctx context.Context, img []byte) (string, error) {
	ctx, stop := p.limit(ctx)
	defer stop()
	_, err := p.sheet.WriteAt(img, 0)
	if err = errors.Join(err, p.sheet.Truncate(int64(len(img)))); err == nil {
		_, err = io.WriteString(p.stdin, sheetAndEndMark)
	}
	var table strings.Builder
	if p.pages > 0 {
		table.WriteString(tableHead + "\n") // it is printed only once
	}
	p.pages += 2
	for end := fmt.Sprintf("%s\t%d\t", pageLevel, p.pages); err == nil; {
		var row string
		if row, err = p.stdout.ReadString('\n'); strings.HasPrefix(row, end) {
			return table.String(), nil
		}
		// Whatever the last end mark was read as belongs to no sheet.
		if _, rest, _ := strings.Cut(row, "\t"); !strings.HasPrefix(rest, fmt.Sprint(p.pages-2, "\t")) {
			table.WriteString(row)
		}
	}
	p.kill()
	return "", cmp.Or(p.failure(ctx), lang.Errorf("running tesseract: it stopped before the end of the image: %w", err))
}
