// Package network says how a cluster's programs get out of a company's network.
package network

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/kube"
)

// Settings are a proxy and the certificates that it, or a registry, needs. Each is optional.
type Settings struct {
	// Proxy is the URL of an HTTP proxy, with no password.
	Proxy string
	// NoProxy has hosts, domains and CIDR ranges to reach directly, besides the cluster's own.
	NoProxy []string
	// CABundle is the text of PEM certificates to trust, besides the public ones.
	CABundle string
}

// Where a container or a node has the CA bundle.
const (
	CADir  = "/etc/awslab-ca"
	CAFile = "ca.pem"
)

// direct is what never goes through a proxy.
var direct = []string{
	"localhost", "127.0.0.1", ".svc", ".cluster.local",
	// Crossplane calls a function as <name>.<namespace>.
	"." + kube.CrossplaneNamespace,
	"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7",
	// EKS Pod Identity answers at a link-local address.
	"169.254.0.0/16",
}

// Env returns the variables that give a Go program or Git these settings. It also reaches alsoDirect with no proxy.
func (s Settings) Env(alsoDirect ...string) map[string]string {
	env := map[string]string{}
	if s.Proxy != "" {
		env["HTTP_PROXY"], env["HTTPS_PROXY"] = s.Proxy, s.Proxy
		env["NO_PROXY"] = strings.Join(slices.Concat(direct, alsoDirect, s.NoProxy), ",")
	}
	if s.CABundle != "" {
		env["SSL_CERT_DIR"] = "/etc/ssl/certs:" + CADir
		// Git still reads the system's own bundle, which is a file.
		env["GIT_SSL_CAPATH"] = CADir
	}
	return env
}

// Sum changes with the settings, and is empty if they ask for nothing.
func (s Settings) Sum() string {
	if s.Proxy == "" && s.CABundle == "" {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, s)))
}
