// Package conformance holds the one suite that every TestClient back end must pass, on the practice base.
package conformance
