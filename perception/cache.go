package perception

import (
	"hash/maphash"
	"image"
	"sync"
)

// cache keeps at least the size entries used last, and at most twice as many.
type cache[K comparable, V any] struct {
	size int

	mu            sync.Mutex
	recent, older map[K]V
}

func (c *cache[K, V]) get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, ok := c.recent[key]
	if !ok {
		if value, ok = c.older[key]; ok {
			c.store(key, value)
		}
	}
	return value, ok
}

func (c *cache[K, V]) put(key K, value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.store(key, value)
}

func (c *cache[K, V]) store(key K, value V) {
	if c.recent == nil || len(c.recent) >= c.size {
		c.older, c.recent = c.recent, map[K]V{}
	}
	c.recent[key] = value
}

// fingerprint identifies pixels wherever they are.
type fingerprint struct {
	size image.Point
	hash uint64
}

var fingerprintSeed = maphash.MakeSeed()

// fingerprintOf hashes an image of the given size with depth bytes a pixel.
func fingerprintOf(pix []byte, stride, depth int, size image.Point) fingerprint {
	var h maphash.Hash
	h.SetSeed(fingerprintSeed)
	for y := range size.Y {
		_, _ = h.Write(pix[y*stride:][:depth*size.X]) // never fails
	}
	return fingerprint{size, h.Sum64()}
}
