package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/versions"
	"k8s-lab.local/awslab/internal/yamlsafe"
)

// ClusterFileEnv names the variable with the path of the cluster file: ordinary
// config values, laid out as a stack file, that describe a cluster awslab made.
const ClusterFileEnv = "AWSLAB_CLUSTER_FILE"

// Layer is one source of config values.
type Layer struct {
	// File is named in messages.
	File string
	// Dir is the folder that relative paths start in. Unset: the current one.
	Dir string
	// Getenv, if set, supplies a lab's secrets that the layer leaves out.
	Getenv func(name string) string
	// Stored has the values of the Secrets that the lab was given earlier, by <namespace>/<name>/<key>.
	Stored   map[string]string
	values   []*yaml.Node
	problems Problems
	// encrypted are the values in the file that Pulumi has encrypted.
	encrypted []encryptedValue
	// public is true if the public passphrase opens them.
	public bool
	// under has the project's values, if Over has added them.
	under *Layer
}

// Keys lists the top-level keys, without the namespace.
func Keys() []string { return fieldKeys(reflect.TypeFor[Config]()) }

// FromPulumi makes a layer from the values that Pulumi gives a program:
// full keys, and JSON for anything that is not a single value.
func FromPulumi(file string, values map[string]string) Layer {
	layer := Layer{File: file}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: values[key]}
		layer.add(&yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	}
	return layer
}

func (l *Layer) add(key, value *yaml.Node) {
	namespace, name, found := strings.Cut(key.Value, ":")
	switch {
	case !found:
		// Pulumi gives a key without a namespace to the project.
		name = namespace
	case namespace != Namespace:
		if suggest.Nearest(namespace, []string{Namespace}) != "" && slices.Contains(Keys(), name) {
			l.problems = append(l.problems, Problem{File: l.File, Line: key.Line, Path: key.Value,
				Message: fmt.Sprintf("unknown namespace; did you mean %q?", Namespace+":"+name)})
		}
		return
	}
	// An object may arrive as JSON text, from Pulumi itself or from `pulumi config set`.
	if value.Kind == yaml.ScalarNode && strings.IndexAny(value.Value, "{[") == 0 {
		var doc yaml.Node
		if yaml.Unmarshal([]byte(value.Value), &doc) == nil && yamlsafe.Check(&doc) == nil {
			setLine(&doc, value.Line)
			value = doc.Content[0]
		}
	}
	l.values = append(l.values, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: name, Line: key.Line}, value)
}

func setLine(n *yaml.Node, line int) {
	n.Line = line
	for _, child := range n.Content {
		setLine(child, line)
	}
}

// ReadFile makes a layer from a stack file.
func ReadFile(path string) (Layer, error) {
	data, err := yamlsafe.ReadFile(path)
	if err != nil {
		return Layer{}, err
	}
	return Parse(path, data), nil
}

// Parse makes a layer from the text of a stack file. Load reports its faults.
func Parse(file string, data []byte) Layer {
	layer := Layer{File: file}
	fail := func(line int, format string, args ...any) {
		layer.problems = append(layer.problems, Problem{File: file, Line: line, Message: fmt.Sprintf(format, args...)})
	}
	var doc, next yaml.Node
	reader := yaml.NewDecoder(bytes.NewReader(data))
	err := new(yamlsafe.Budget).Text(data)
	if err == nil {
		err = reader.Decode(&doc)
	}
	if errors.Is(err, io.EOF) || (err == nil && doc.Content[0].ShortTag() == "!!null") {
		return layer
	}
	if err != nil {
		layer.problems = Problems{yamlsafe.Explain(file, err)}
		return layer
	}
	if reader.Decode(&next) == nil && next.Content[0].ShortTag() != "!!null" {
		fail(next.Line, "Pulumi ignores a second YAML document; move its keys into the first")
	}
	root := doc.Content[0]
	if root.Kind != yaml.MappingNode {
		fail(root.Line, "a stack file is a mapping; start it with `config:`")
		return layer
	}
	known := []string{"config", "secretsprovider", "encryptedkey", "encryptionsalt", "environment"}
	seen, salt := map[string]bool{}, ""
	for pair := range slices.Chunk(root.Content, 2) {
		key, value := pair[0], pair[1]
		switch {
		case seen[key.Value]:
			fail(key.Line, "%q is set twice; keep one", key.Value)
		case strings.HasPrefix(key.Value, Namespace) || slices.Contains(Keys(), key.Value):
			fail(key.Line, "Pulumi ignores %q here; indent it under `config:`", key.Value)
		case !slices.Contains(known, key.Value):
			fail(key.Line, "unknown section %q; %s", key.Value, suggest.Hint(key.Value, known))
		case key.Value == "config" && value.Kind == yaml.MappingNode:
			for entry := range slices.Chunk(value.Content, 2) {
				layer.add(entry[0], entry[1])
				layer.encrypted = append(layer.encrypted, encryptedIn(entry[0].Value, entry[1])...)
			}
		case key.Value == "encryptionsalt":
			salt = value.Value
		case key.Value == "config" && value.ShortTag() != "!!null":
			fail(value.Line, "`config:` must be a mapping; write lines such as `%s:region: us-east-1` under it", Namespace)
		}
		seen[key.Value] = true
	}
	layer.public = len(layer.encrypted) > 0 && isPublic(salt)
	return layer
}

// Load decodes, defaults and validates a stack's configuration. The stack's
// own layer overrides those that describe its cluster. The error is Problems.
func Load(stack string, own Layer, cluster ...Layer) (*Config, error) {
	return load(stack, &report{}, own, cluster)
}

// LoadForAnyEmulator is Load for a lab whose cluster, and so whose emulator, is not chosen yet.
// It accepts services that LocalStack lacks.
func LoadForAnyEmulator(stack string, own Layer) (*Config, error) {
	return load(stack, &report{anyEmulator: true}, own, nil)
}

// LoadWithoutBoundary is Load for a stack whose permissions boundary is yet to be made. It ignores that key.
func LoadWithoutBoundary(stack string, own Layer) (*Config, error) {
	return load(stack, &report{noBoundary: true}, own, nil)
}

func load(stack string, r *report, own Layer, cluster []Layer) (*Config, error) {
	r.set, r.failed, r.file = map[string]position{}, map[string]bool{}, own.File
	c := &Config{}
	alone := own.alone()
	r.lab = alone.Lab()
	for _, layer := range cluster {
		layer.decode(r, c)
	}
	// What a cluster offers does not turn a component on.
	if alone.AWS != nil {
		c.LocalStack = nil
	}
	if alone.GitOps == nil && (c.GitOps == nil || c.GitOps.NodePath == "") {
		c.GitOps = nil
	}
	given := c.KubeContext
	own.decode(r, c)
	if given != "" && c.KubeContext != given {
		r.add("kubeContext", "%q conflicts with context %q of the cluster that awslab made; remove the key, or unset %s",
			c.KubeContext, given, ClusterFileEnv)
	}

	c.readEngines(r, own.Dir)
	c.readSecrets(r, own)
	c.applyDefaults(r, stack)
	c.validate(r)
	if len(r.problems) > 0 {
		slices.SortStableFunc(r.problems, func(a, b Problem) int { return a.Line - b.Line })
		return nil, r.problems
	}
	return c, nil
}

// decode puts the layer's values into c, and its faults into r.
func (l Layer) decode(r *report, c *Config) {
	if l.under != nil {
		l.under.decode(r, c)
	}
	r.problems = slices.Concat(r.problems, l.problems, l.PublicSecrets())
	decoder{r, l}.decode("", &yaml.Node{Kind: yaml.MappingNode, Content: l.values}, reflect.ValueOf(c).Elem())
}

// alone has only the layer's own values, with no defaults. It ignores the layer's faults.
func (l Layer) alone() *Config {
	c := &Config{}
	l.decode(&report{set: map[string]position{}, failed: map[string]bool{}}, c)
	return c
}

// EmulatorImage is the LocalStack image that a stack's own layer asks for, with no digest added.
// It is "" for real AWS. Unlike Load, it validates nothing and needs no cluster.
func (l Layer) EmulatorImage() string {
	c := l.alone()
	if !c.Lab() {
		return ""
	}
	c.readAuthToken(l)
	return cmp.Or(c.LocalStack.Image, versions.LocalStackImageFor(c.LocalStack.AuthToken != ""))
}

// Has reports whether the layer sets a top-level key.
func (l Layer) Has(key string) bool {
	for pair := range slices.Chunk(l.values, 2) {
		if pair[0].Value == key && pair[1].ShortTag() != "!!null" {
			return true
		}
	}
	return l.under != nil && l.under.Has(key)
}

// Empty reports whether the layer sets no key.
func (l Layer) Empty() bool { return len(l.values) == 0 && (l.under == nil || l.under.Empty()) }
