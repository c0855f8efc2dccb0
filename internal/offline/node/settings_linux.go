package node

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"strings"
	"text/template"

	"k8s-lab.local/awslab/internal/offline/images"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/versions"
)

const (
	podRange     = "10.244.0.0/24"
	serviceRange = "10.96.0.0/16"
)

//go:embed settings
var settings embed.FS

func writeSettings(ctx context.Context) error {
	files, err := template.ParseFS(settings, "settings/*")
	if err != nil {
		return err
	}
	values := struct{ Address, Registry, Hostname, Pods, Services, Etc, PKI, Volumes, CNI, Shell, Version string }{
		Address, Registry, hostname, podRange, serviceRange, etc, pki, nodeDir + "/data/volumes",
		cmp.Or(tools.HostCNI(), tools.Runtime.Path("usr/lib/cni")), Registry + "/" + images.Shell, versions.Kubernetes,
	}
	folders := map[string]string{"hosts.toml": "registries/" + Registry + "/", "bridge.conflist": "cni/"}
	m := &mounts{}
	for _, file := range files.Templates() {
		var text strings.Builder
		m.check(file.Execute(&text, values))
		m.write(etc+"/"+folders[file.Name()]+file.Name(), text.String())
	}
	spec, err := containerSpec(ctx)
	m.check(err)
	m.write(etc+"/container.json", string(spec))
	return m.err
}

// containerSpec is containerd's default, with the mounts that the images link into.
func containerSpec(ctx context.Context) ([]byte, error) {
	text, err := run.Output(ctx, "ctr", "oci", "spec")
	if err != nil {
		return nil, err
	}
	type mount struct {
		Destination string   `json:"destination"`
		Type        string   `json:"type"`
		Source      string   `json:"source"`
		Options     []string `json:"options"`
	}
	var spec struct {
		Version string                     `json:"ociVersion"`
		Process map[string]json.RawMessage `json:"process"`
		Root    json.RawMessage            `json:"root"`
		Linux   json.RawMessage            `json:"linux"`
		Mounts  []mount                    `json:"mounts"`
	}
	if err := json.Unmarshal([]byte(text), &spec); err != nil {
		return nil, err
	}
	delete(spec.Process, "rlimits")
	readOnly := []string{"bind", "ro"}
	spec.Mounts = append(spec.Mounts,
		mount{images.ToolsMount, "bind", tools.Root(), readOnly}, mount{images.SelfMount, "bind", self, readOnly})
	return json.Marshal(spec)
}
