package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
)

// mountLogin lets a browser trade its token for a cookie that scripts cannot read: POST /session with the
// bearer token sets it, and DELETE /session clears it.
func (s *Server) mountLogin() {
	s.HandleBearer("POST /session", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, _ := bearer(r)
		setCookie(w, r, pass(Key{Token: token}), 0)
	}))
	s.HandlePublic("DELETE /session", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { setCookie(w, r, "", -1) }))
}

func setCookie(w http.ResponseWriter, r *http.Request, value string, maxAge int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: value, Path: "/", MaxAge: maxAge, HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteStrictMode,
	})
	w.WriteHeader(http.StatusNoContent)
}

// cookieName holds the port, since cookies do not tell two servers on one machine apart.
func cookieName(r *http.Request) string { return "oko" + (&url.URL{Host: r.Host}).Port() }

// pass is the cookie's value. It is not the token, which the browser would show to every server on the machine.
func pass(k Key) string {
	mac := hmac.New(sha256.New, []byte(k.Token))
	mac.Write([]byte("oko browser session"))
	return hex.EncodeToString(mac.Sum(nil))
}

// fromAnotherSite catches a page on another port, which sends no Origin when it embeds a picture, and is the
// same site as far as SameSite goes.
func fromAnotherSite(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return site == "same-site" || site == "cross-site"
}
