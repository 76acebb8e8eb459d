package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Open goes to an address, and does not wait for its page.
func (b *Browser) Open(address string) {
	b.t.Helper()
	b.Call("Page.navigate", Params{"url": address})
}

// Resize sets the size of the page.
func (b *Browser) Resize(width, height int) {
	b.t.Helper()
	b.Call("Emulation.setDeviceMetricsOverride", Params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

// Eval returns the value of an expression as text. In it, $(selector) is the first such element that is visible.
func (b *Browser) Eval(expression string) string {
	b.t.Helper()
	script := "(async ($) => " + expression + ")((selector) => [...document.querySelectorAll(selector)].find((e) => e.checkVisibility()))"
	return fmt.Sprint(b.Call("Runtime.evaluate", Params{"expression": script, "awaitPromise": true}).Result.Value)
}

// Until waits for an expression to be true.
func (b *Browser) Until(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(4 * time.Minute); b.Eval("Boolean("+expression+")") != "true"; time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never: %s\nthe page says:\n%s\n%q", expression, b.Eval("document.body.innerText"), b.Complaints)
		}
	}
}

// See waits for an element to be visible and to hold the words.
func (b *Browser) See(selector string, words ...string) {
	b.t.Helper()
	expression := fmt.Sprintf("$(%q)", selector)
	for _, word := range words {
		expression += fmt.Sprintf(" && $(%q).innerText.includes(%q)", selector, word)
	}
	b.Until(expression)
}

// At returns the point of the page at shares of an element's width and height, and brings that into view.
func (b *Browser) At(selector string, right, down float64) (x, y float64) {
	b.t.Helper()
	b.See(selector)
	_, err := fmt.Sscan(b.Eval(fmt.Sprintf(`{
		$(%[1]q).scrollIntoView({block: "nearest"});
		const box = $(%[1]q).getBoundingClientRect();
		return [box.left + box.width * %v, box.top + box.height * %v].join(" ");
	}`, selector, right, down)), &x, &y)
	b.must(err)
	return x, y
}

// ClickAt clicks a point of the page.
func (b *Browser) ClickAt(x, y float64) {
	b.t.Helper()
	b.Drag(x, y, x, y)
}

// Drag presses the left button at one point of the page and releases it at another.
func (b *Browser) Drag(x, y, toX, toY float64) {
	b.t.Helper()
	b.Call("Input.dispatchMouseEvent", Params{"type": "mousePressed", "x": x, "y": y, "button": "left", "clickCount": 1})
	b.Call("Input.dispatchMouseEvent", Params{"type": "mouseReleased", "x": toX, "y": toY, "button": "left", "clickCount": 1})
}

// Click clicks the middle of an element.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.ClickAt(b.At(selector, 0.5, 0.5))
}

// Type enters a text where the focus is.
func (b *Browser) Type(text string) {
	b.t.Helper()
	b.Call("Input.insertText", Params{"text": text})
}

var keyCodes = map[string]int{"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "End": 35, "ArrowUp": 38, "ArrowDown": 40, "a": 65}

// Press presses keys one after another. A key is named as in a KeyboardEvent, after any of Ctrl+ and Shift+.
func (b *Browser) Press(keys ...string) {
	b.t.Helper()
	for _, chord := range keys {
		key, modifiers := chord, 0
		if rest, found := strings.CutPrefix(key, "Ctrl+"); found {
			key, modifiers = rest, 2
		}
		if rest, found := strings.CutPrefix(key, "Shift+"); found {
			key, modifiers = rest, modifiers|8
		}
		event := Params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": keyCodes[key], "modifiers": modifiers}
		if text, types := map[string]string{"Enter": "\r", " ": " "}[chord]; types {
			event["text"] = text
		}
		b.Call("Input.dispatchKeyEvent", event)
		event["type"] = "keyUp"
		b.Call("Input.dispatchKeyEvent", event)
	}
}

// TabTo presses Tab until an element has the focus.
func (b *Browser) TabTo(selector string) {
	b.t.Helper()
	b.See(selector)
	for range 60 {
		if b.Eval(fmt.Sprintf("document.activeElement.matches(%q)", selector)) == "true" {
			return
		}
		b.Press("Tab")
	}
	b.t.Fatalf("Tab never reaches %s", selector)
}

// Drop drags files onto an element.
func (b *Browser) Drop(selector string, files ...string) {
	b.t.Helper()
	x, y := b.At(selector, 0.5, 0.5)
	for _, kind := range []string{"dragEnter", "dragOver", "drop"} {
		b.Call("Input.dispatchDragEvent", Params{"type": kind, "x": x, "y": y, "data": Params{"items": []Params{}, "files": files, "dragOperationsMask": 1}})
	}
}

// Shoot saves a picture of the page in the folder that OKO_SHOTS names, if it names one.
func (b *Browser) Shoot(name string) {
	b.t.Helper()
	if dir := os.Getenv("OKO_SHOTS"); dir != "" {
		time.Sleep(500 * time.Millisecond) // for its pictures to arrive
		b.must(os.WriteFile(filepath.Join(dir, name+".png"), b.Call("Page.captureScreenshot", nil).Data, 0o644))
	}
}
