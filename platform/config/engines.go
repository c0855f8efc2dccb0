package config

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/yamlsafe"
)

// Engines lists awslab's engines, and then those in awslab:catalog.enginesDir.
func (c *Config) Engines() []engine.Engine { return append(engine.All(), c.teamEngines...) }

// EngineFiles has the text of each file in awslab:catalog.enginesDir, by its name.
func (c *Config) EngineFiles() map[string][]byte { return c.engineFiles }

func (c *Config) engineNames() (names []string) {
	for _, e := range c.Engines() {
		names = append(names, e.Name)
	}
	return names
}

// readEngines reads and checks the team's engine files. A relative folder starts in base.
func (c *Config) readEngines(r *report, base string) {
	const key = "catalog.enginesDir"
	dir := c.Catalog.EnginesDir
	if dir == "" {
		return
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(base, dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		r.add(key, "cannot read %s: %s; name a folder, relative to the project", dir, errors.Unwrap(err))
		return
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		extension := strings.ToLower(filepath.Ext(e.Name()))
		return strings.HasPrefix(e.Name(), ".") || (extension != ".yaml" && extension != ".yml")
	})
	if len(entries) == 0 {
		r.add(key, "%s has no YAML file; add an engine as docs/catalog.md shows, or remove this key", dir)
	}
	c.engineFiles = map[string][]byte{}
	for _, entry := range entries {
		e, data, err := readEngine(filepath.Join(dir, entry.Name()))
		if err == nil {
			err = compose.CheckEngine(e, c.Engines())
		}
		if err != nil {
			file := filepath.Join(c.Catalog.EnginesDir, entry.Name())
			r.problems = append(r.problems, Problem{File: file, Message: err.Error()})
			continue
		}
		c.teamEngines, c.engineFiles[entry.Name()] = append(c.teamEngines, e), data
	}
}

func readEngine(file string) (engine.Engine, []byte, error) {
	data, err := yamlsafe.ReadFile(file)
	if err == nil {
		err = new(yamlsafe.Budget).Text(data)
	}
	if err != nil {
		return engine.Engine{}, nil, err
	}
	e, err := engine.Parse(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), data)
	return e, data, err
}

// validateAdmission refuses more teams than the catalog's admission policy can hold.
func (c *Config) validateAdmission(r *report) {
	catalog := c.Compose()
	if catalog == nil {
		return
	}
	size := catalog.GateSize()
	if size > compose.MaxGateSize {
		r.add("teams", "has too many teams or namespaces: their list takes %d characters in the admission policy, and "+
			"Kubernetes allows %d; use fewer or shorter names, or a second cluster", size, compose.MaxGateSize)
	}
}
