package config

import (
	"net/netip"
	"net/url"
	"regexp"
	"strings"
)

var (
	proxyHostForm = regexp.MustCompile(`^[\w.:\[\]-]+$`)
	noProxyForm   = regexp.MustCompile(`^[\w.:/*\[\]-]+$`)
)

func (n Network) validate(r *report) {
	if n.Proxy != "" {
		n.validateProxy(r)
	}
	for i, entry := range n.NoProxy {
		if !noProxyForm.MatchString(entry) || strings.Contains(entry, "//") {
			r.add(indexKey("network.noProxy", i), "%q is not a host, domain or range; "+
				"write one for each item, such as .example.com or 100.64.0.0/10", redact(entry))
		}
	}
	if n.CABundle == "" {
		return
	}
	if err := checkCertificates(n.CABundle); err != nil {
		r.add("network.caBundle", "%s; write the text of your company's own certificates, not a path", err)
	}
}

func (n Network) validateProxy(r *report) {
	const key = "network.proxy"
	if strings.Contains(n.Proxy, "@") {
		r.add(key, "has a user or a password, which the stack file and the pods' specs would show; "+
			"name a proxy that needs none, such as a relay that signs in for you")
		return
	}
	u, err := url.Parse(n.Proxy)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || !proxyHostForm.MatchString(u.Host) ||
		strings.TrimSuffix(n.Proxy, "/") != u.Scheme+"://"+u.Host {
		r.add(key, "%q is not the URL of a proxy; write one such as http://proxy.example.com:3128", n.Proxy)
		return
	}
	address, _ := netip.ParseAddr(u.Hostname())
	if u.Hostname() == "localhost" || address.IsLoopback() {
		r.add(key, "%q would lead each pod to itself; name this machine as pods reach it, "+
			"such as host.docker.internal with Docker Desktop", n.Proxy)
	}
}
