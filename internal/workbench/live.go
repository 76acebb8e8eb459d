package workbench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"image"
	"net/http"
	"strconv"
	"time"

	"oko/internal/jobs"
	"oko/internal/lang"
	"oko/internal/picture"
)

const (
	// frameInterval is the time between two looks at a watched desktop.
	frameInterval = 100 * time.Millisecond
	// looksPerRequest bounds how long a request waits for the screen to change.
	looksPerRequest = 50
)

var frameSeed = maphash.MakeSeed()

// news is one message of a job's stream.
type news struct {
	Job    jobs.Job     `json:"job"`
	Events []jobs.Event `json:"events"`
}

// events streams a job as server-sent events until it completes. A browser that reconnects goes on where it was.
func (b *bench) events(w http.ResponseWriter, r *http.Request, c *jobs.Caller) error {
	after, _ := strconv.Atoi(r.Header.Get("Last-Event-ID")) // without one, the stream starts at the first event
	language := lang.Language(r.URL.Query().Get("lang"))
	frames := frameFinder{queue: b.queue, caller: c, folders: map[string]string{}}
	began := false
	err := b.queue.Follow(r.Context(), c, r.PathValue("id"), after, func(j jobs.Job, events []jobs.Event) bool {
		if len(events) > 0 {
			after = events[len(events)-1].Seq
		}
		message := news{j, events}.in(language)
		frames.locate(message)
		text, err := json.Marshal(message)
		if !began {
			w.Header().Set("Content-Type", "text/event-stream")
			began = true
		}
		if err == nil {
			_, err = fmt.Fprintf(w, "id: %d\ndata: %s\n\n", after, text)
		}
		return cmp.Or(err, http.NewResponseController(w).Flush()) == nil
	})
	if began {
		return nil
	}
	return err
}

// screen answers with the desktop's picture as soon as it differs from the one whose ETag is in `unlike`, or with
// 204 if it stays the same for a while. The page asks again when it has drawn, so a slow one builds up no backlog.
func (b *bench) screen(w http.ResponseWriter, r *http.Request, c *jobs.Caller) (err error) {
	var frame *image.RGBA
	for range looksPerRequest {
		if frame, err = b.queue.Screen(c, r.PathValue("id"), frame); err != nil {
			return err
		}
		if tag := fmt.Sprintf(`"%x"`, maphash.Bytes(frameSeed, frame.Pix)); tag != r.URL.Query().Get("unlike") {
			content, err := picture.PNG(frame)
			if err != nil {
				return err
			}
			w.Header().Set("Content-Type", contentTypes[".png"])
			w.Header().Set("ETag", tag)
			_, _ = w.Write(content) // a caller that has gone cannot be told
			return nil
		}
		select {
		case <-time.After(frameInterval):
		case <-r.Context().Done():
			return r.Context().Err()
		}
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
