// Package automation runs the program on a Pulumi stack, through the Automation API.
package automation

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/pulumi/pulumi/sdk/v3/go/common/encoding"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
	"go.yaml.in/yaml/v3"

	"k8s-lab.local/awslab/internal/yamlsafe"
	"k8s-lab.local/awslab/platform/config"
)

// File is a stack file, which need not exist.
type File struct {
	Stack string
	// Dir is the project's folder, or the current one outside any project.
	Dir string
	// Path is for messages, and is empty if there is no such file.
	Path    string
	Data    []byte
	Project Project
	// Remembered is true if there is no such file, and Data is the config that the lab was installed with.
	Remembered bool
	was        installation
}

// FindFile looks for a stack's file here, and above as far as the project's root.
func FindFile(stack string) (File, error) {
	here, err := os.Getwd()
	if err != nil {
		return File{}, err
	}
	f := File{Stack: stack, Dir: here}
	f.Project, err = findProject(here, here)
	if err != nil {
		return f, err
	}
	settings, err := f.Project.parse()
	if err != nil {
		return f, err
	}
	for dir := here; ; dir = filepath.Dir(dir) {
		folder := dir
		if dir == f.Project.Dir {
			folder = filepath.Join(dir, settings.StackConfigDir)
		}
		f.Path, f.Data, err = readEither(here, folder, "Pulumi."+stack)
		if err != nil || f.Path != "" {
			f.Dir = dir
			return f, err
		}
		if dir == f.Project.Dir || dir == filepath.Dir(dir) {
			return f, nil
		}
	}
}

// ReadFile reads the stack file at a path, with the project that it is in.
func ReadFile(stack, path string) (File, error) {
	data, err := yamlsafe.ReadFile(path)
	if err != nil {
		return File{}, err
	}
	here, err := os.Getwd()
	if err != nil {
		return File{}, err
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return File{}, err
	}
	project, err := findProject(here, dir)
	if err != nil {
		return File{}, err
	}
	f := File{Stack: stack, Dir: filepath.Dir(path), Path: path, Data: data, Project: project}
	if project.Path != "" {
		f.Dir = filepath.Dir(project.Path)
	}
	return f, nil
}

// Layer is the file's config, over that of the project.
func (f File) Layer() config.Layer {
	name := cmp.Or(f.Path, "Pulumi."+f.Stack+".yaml")
	if f.Remembered {
		name += " as it was installed"
	}
	layer := config.Parse(name, f.Data)
	layer.Dir, layer.Getenv = f.Dir, os.Getenv
	return layer.Over(config.ParseProject(f.Project.Path, f.Project.Data))
}

// settings reads the file as Pulumi does.
func (f File) settings() (*workspace.ProjectStack, error) {
	project := &workspace.Project{Name: config.Namespace}
	return workspace.LoadProjectStackBytes(nil, project, f.Data, f.Path, encoding.YAML)
}

// Public reports whether the file leaves its secrets to the public passphrase.
func (f File) Public() bool {
	s, err := f.settings()
	return err == nil && (s.EncryptionSalt == config.PublicSalt || s.EncryptionSalt+s.SecretsProvider == "")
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
	sections := map[string]yaml.Node{"encryptionsalt": {Kind: yaml.ScalarNode, Value: config.PublicSalt}}
	var typed map[string]yaml.Node
	if err := yaml.Unmarshal(f.Data, &typed); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.Path, err)
	}
	delete(typed, "encryptionsalt")
	maps.Copy(sections, typed)
	return yaml.Marshal(sections)
}
