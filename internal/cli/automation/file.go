// Package automation runs the program on a Pulumi stack, through the Automation API.
package automation

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/pulumi/pulumi/sdk/v3/go/common/encoding"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
	"go.yaml.in/yaml/v3"

	"k8s-lab.local/awslab/internal/yamlsafe"
	"k8s-lab.local/awslab/platform/config"
)

// A lab's secrets are under a passphrase that everyone knows. Pulumi would
// otherwise write a new salt into the committed stack file on each machine.
const (
	PublicPassphrase = "awslab"
	PublicSalt       = "v1:N6awP+LWWtY=:v1:VAPTCVm6va2givEc:zBiLV2nX59SCz7RCHXPJswOANM3yLg=="
)

// File is a stack file, which need not exist.
type File struct {
	Stack string
	// Dir is the project's folder, or the current one outside any project.
	Dir string
	// Path is for messages, and is empty if there is no such file.
	Path string
	Data []byte
}

// FindFile looks for a stack's file here, and above as far as the project's root.
func FindFile(stack string) (File, error) {
	here, err := os.Getwd()
	if err != nil {
		return File{}, err
	}
	for dir := here; ; dir = filepath.Dir(dir) {
		for _, suffix := range []string{".yaml", ".yml"} {
			path, _ := filepath.Rel(here, filepath.Join(dir, "Pulumi."+stack+suffix))
			data, err := yamlsafe.ReadFile(path)
			if err == nil {
				return File{Stack: stack, Dir: dir, Path: path, Data: data}, nil
			}
			if !errors.Is(err, fs.ErrNotExist) {
				return File{}, err
			}
		}
		if _, err := os.Stat(filepath.Join(dir, "Pulumi.yaml")); err == nil || dir == filepath.Dir(dir) {
			return File{Stack: stack, Dir: here}, nil
		}
	}
}

// Layer is the file's config.
func (f File) Layer() config.Layer {
	if f.Path == "" {
		return config.Layer{File: "Pulumi." + f.Stack + ".yaml"}
	}
	return config.Parse(f.Path, f.Data)
}

// settings reads the file as Pulumi does.
func (f File) settings() (*workspace.ProjectStack, error) {
	project := &workspace.Project{Name: config.Namespace}
	return workspace.LoadProjectStackBytes(nil, project, f.Data, f.Path, encoding.YAML)
}

// Public reports whether the file leaves its secrets to the public passphrase.
func (f File) Public() bool {
	s, err := f.settings()
	return err == nil && (s.EncryptionSalt == PublicSalt || s.EncryptionSalt+s.SecretsProvider == "")
}

// salted is the file with the public salt, if it names no secrets provider.
func (f File) salted() ([]byte, error) {
	s, err := f.settings()
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.Path, err)
	}
	if s.EncryptionSalt+s.SecretsProvider != "" {
		return f.Data, nil
	}
	// Pulumi's own writer would turn 4.10 into 4.1. Nodes keep each value as it was typed.
	sections := map[string]yaml.Node{"encryptionsalt": {Kind: yaml.ScalarNode, Value: PublicSalt}}
	var typed map[string]yaml.Node
	if err := yaml.Unmarshal(f.Data, &typed); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.Path, err)
	}
	delete(typed, "encryptionsalt")
	maps.Copy(sections, typed)
	return yaml.Marshal(sections)
}
