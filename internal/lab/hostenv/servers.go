package hostenv

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
)

// connect adds the keys of an entry's Secret under its prefix, such as DB_DB_.
// It leads the addresses among them to the entry's server.
func (e *Env) connect(ctx context.Context, client *kube.Client, w Workload, prefix, secretName string) error {
	secret, err := client.CoreV1().Secrets(w.Namespace).Get(ctx, secretName, metav1.GetOptions{})
	if err != nil {
		return err
	}
	for key, value := range secret.Data {
		e.Variables[prefix+strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(key))] = string(value)
	}
	server, inCluster := strings.CutSuffix(e.Variables[prefix+"HOST"], "."+w.Namespace+".svc.cluster.local")
	if !inCluster {
		return nil
	}
	t := &tunnel{client: client, namespace: w.Namespace, pod: server + "-0", port: e.Variables[prefix+"PORT"]}
	// The server of an earlier release has no authority, and takes plain text.
	if e.Variables[prefix+"CA_FILE"] != "" {
		if err := e.writeCA(prefix); err != nil {
			return err
		}
		t.screen = requireTLS(prefix, w.Warn)
	}
	if err := t.listen(ctx, w.Warn); err != nil {
		return err
	}
	e.tunnels = append(e.tunnels, t)
	host, port := t.address()
	return e.redirect(prefix, host, port)
}

// writeCA makes the file that a pod would mount from the entry's Secret.
func (e *Env) writeCA(prefix string) error {
	file, err := os.CreateTemp("", "awslab-ca-*.crt")
	if err != nil {
		return fmt.Errorf("cannot make the file for %sCA_FILE: %w", prefix, err)
	}
	e.files = append(e.files, file.Name())
	e.Variables[prefix+"CA_FILE"] = file.Name()
	if _, err := file.WriteString(e.Variables[prefix+"CA_CRT"]); err != nil {
		_ = file.Close()
		return err
	}
	return file.Close()
}

// redirect puts another address into an entry's variables, and this machine's CA file into its URLs.
func (e *Env) redirect(prefix, host, port string) error {
	e.Variables[prefix+"HOST"], e.Variables[prefix+"PORT"] = host, port
	for _, name := range []string{prefix + "URL", prefix + "MASTER_URL"} {
		if e.Variables[name] == "" {
			continue
		}
		address, err := url.Parse(e.Variables[name])
		if err != nil {
			// The error would repeat the password.
			return fmt.Errorf("the value of %s in Secret %s is not a URL", name, e.Variables[prefix+"SECRET"])
		}
		address.Host = net.JoinHostPort(host, port)
		query := address.Query()
		if query.Has("sslrootcert") {
			query.Set("sslrootcert", e.Variables[prefix+"CA_FILE"])
			// libpq does not take a plus for a space.
			address.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
		}
		e.Variables[name] = address.String()
	}
	return nil
}
