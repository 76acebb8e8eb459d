package desktop

import (
	"context"
	"time"

	"oko/internal/lang"
)

// input runs send when no other input is being sent.
func (d *Desktop) input(ctx context.Context, doing lang.Message, send func() error) error {
	select {
	case d.inputTurn <- struct{}{}:
		defer func() { <-d.inputTurn }()
	case <-ctx.Done():
	}
	if err := d.sleep(ctx, 0); err != nil {
		return d.failed(doing, err)
	}
	return d.failed(doing, send())
}

// sleep fails if the context ends or the desktop is lost, before or during the wait.
func (d *Desktop) sleep(ctx context.Context, length time.Duration) error {
	if length > 0 {
		select {
		case <-time.After(length):
		case <-ctx.Done():
		case <-d.backend.gone():
		}
	}
	select {
	case <-d.backend.gone():
		return ErrGone
	default:
		return ctx.Err()
	}
}
