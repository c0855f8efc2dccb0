package check_test

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/testutil"
)

const storeDefinition = `---
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: stores.example.org}
spec:
  group: example.org
  names: {kind: Store, plural: stores}
  versions:
  - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object, properties: {
      spec: {type: object, properties: {owner: {type: string}, audited: {type: boolean}, days: {type: integer, maximum: 14, default: 4}}},
      status: {type: object, properties: {queueUrl: {type: string}, depth: {type: integer}}}}}}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: stores}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Store}
  mode: Pipeline
  pipeline:
`

// platformWith has the kind Store, whose one step gives a function some arguments.
func platformWith(function, arguments string) string {
	return storeDefinition + "  - {step: parts, functionRef: {name: " + function + "}, input: {apiVersion: a/v1, kind: Input, arguments: " + arguments + "}}\n"
}

func store(name, spec string) string {
	return "---\n{apiVersion: example.org/v1, kind: Store, metadata: {name: " + name + "}, spec: {" + spec + "}}\n"
}

func functionObject(annotations string) string {
	return "---\n{apiVersion: pkg.crossplane.io/v1, kind: Function, metadata: {name: mine, annotations: {" + annotations +
		"}}, spec: {package: registry.example/team/function-queue:v3}}\n"
}

func buildFunction(t *testing.T) string {
	program := filepath.Join(t.TempDir(), "function")
	out, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", program, "./testdata/function").CombinedOutput()
	require.NoError(t, err, string(out))
	return program
}

func serveFunction(t *testing.T, program string) (address string) {
	cmd := exec.CommandContext(t.Context(), program, "--address=127.0.0.1:0")
	said, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	address, err = bufio.NewReader(said).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(address)
}

// packageFile packs a program, with the libraries that it needs, as `crossplane xpkg build` does.
func packageFile(t *testing.T, program string) string {
	content := map[string][]byte{"package.yaml": []byte("apiVersion: meta.pkg.crossplane.io/v1\nkind: Function\nmetadata: {name: function-queue}\n")}
	libraries, _ := exec.CommandContext(t.Context(), "ldd", program).Output()
	paths := map[string]string{"usr/bin/function": program}
	for _, library := range regexp.MustCompile(`\s/\S+`).FindAllString(string(libraries), -1) {
		paths[library[2:]] = library[1:]
	}
	for inside, outside := range paths {
		data, err := os.ReadFile(outside)
		require.NoError(t, err)
		content[inside] = data
	}
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for path, data := range content {
		require.NoError(t, writer.WriteHeader(&tar.Header{Name: path, Mode: 0o755, Size: int64(len(data))}))
		_, err := writer.Write(data)
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil })
	require.NoError(t, err)
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: []string{"function"}, Env: []string{"PATH=/bin:/usr/bin"}},
	})
	require.NoError(t, err)
	image, err = mutate.AppendLayers(image, layer)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "function-queue.xpkg")
	require.NoError(t, tarball.WriteToFile(file, name.MustParseReference("registry.example/team/function-queue:v3"), image))
	return file
}

// standInForDocker writes a command that logs its arguments, and says that each container is at an address.
func standInForDocker(t *testing.T, address string) (command string, calls func() string) {
	command = filepath.Join(t.TempDir(), "docker")
	script := fmt.Sprintf("#!/bin/sh\necho \"$*\" >> %s.log\n[ \"$1\" != port ] || echo %s\n", command, address) +
		"case \"$*\" in *'internal render'*) echo 'no such image' >&2; exit 125;; esac\n"
	require.NoError(t, os.WriteFile(command, []byte(script), 0o700))
	return command, func() string {
		log, _ := os.ReadFile(command + ".log")
		return string(log)
	}
}

func TestAFunctionOfTheUsersOwnRuns(t *testing.T) {
	programs, c := runner(t).Programs, checker(t)
	program := buildFunction(t)
	address := serveFunction(t, program)
	// verdicts renders a right Composition and checks a wrong one, and returns the tag that the function gives.
	verdicts := func(t *testing.T, means pipeline.Means, annotations string) any {
		means.Programs = programs
		c.Runner = &pipeline.Runner{Means: means}
		defer c.Runner.Close()
		rest := functionObject(annotations) + store("a", "")
		wantFindings(t, c, map[string]string{platformWith("mine", "{region: us-east-1, delaySecs: 1}") + rest: `did you mean "delaySeconds"`})
		in, err := input.Read([]string{"-"}, input.Options{Stdin: strings.NewReader(platformWith("mine", "{region: us-east-1}") + rest)})
		require.NoError(t, err)
		trees, result, err := c.Render(t.Context(), in)
		require.NoError(t, err)
		require.Empty(t, result.Findings)
		return managed.Of(trees[3].Objects()[0]).Argument("tags").(map[string]any)["confined"]
	}
	t.Run("at an address", func(t *testing.T) {
		annotations := "render.crossplane.io/runtime: Development, render.crossplane.io/runtime-development-target: '" + address + "'"
		assert.Equal(t, "false", verdicts(t, pipeline.Means{}, annotations))
	})
	t.Run("from a package file", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("this needs Linux")
		}
		assert.Equal(t, "true", verdicts(t, pipeline.Means{Files: []string{packageFile(t, program)}}, ""))
	})
	t.Run("in a container", func(t *testing.T) {
		docker, calls := standInForDocker(t, address)
		verdicts(t, pipeline.Means{Mirror: "mirror.example", Containers: func(context.Context) string { return docker }}, "")
		assert.Regexp(t, `^network create (awslab-\w+)\nrun --rm .*--publish 127.0.0.1::9443 mirror.example/team/function-queue:v3 --insecure\n`+
			`port \S+ 9443/tcp\nrm --force \S+\nnetwork rm \S+\n$`, calls())
	})
}

func TestAFunctionThatCannotRunFailsItsCompositesWithTheWaysForward(t *testing.T) {
	c := checker(t)
	c.AnyStack, c.Runner = true, &pipeline.Runner{}
	defer c.Runner.Close()
	text := platformWith("mine", "{}") + store("a", "")
	wantFindings(t, c, map[string]string{
		text:                      `\d: spec: cannot be rendered, because no Function .* says what package mine is`,
		text + functionObject(""): `\d: spec: cannot be rendered, .*function-queue:v3; start Docker, .*--load, .*Development`,
		text + functionObject("render.crossplane.io/runtime: Development, render.crossplane.io/runtime-development-target: '127.0.0.1:1'"): "nothing listens at 127.0.0.1:1",
	})
}

func TestWithDockerNothingIsBuilt(t *testing.T) {
	docker, calls := standInForDocker(t, "")
	c := checker(t)
	c.Runner = &pipeline.Runner{Means: pipeline.Means{
		Built: func(string) bool { return false }, Containers: func(context.Context) string { return docker },
		Programs: func(_ context.Context, name string) (string, error) {
			t.Errorf("%s was built", name)
			return "", os.ErrNotExist
		},
	}}
	defer c.Runner.Close()
	c.AnyStack = true
	wantFindings(t, c, map[string]string{templated(queuePart("a", "")) + store("a", ""): "Crossplane's container does not start: no such image"})
	assert.Regexp(t, `(?s)function-go-templating:v\S+ --insecure.*--interactive .*/crossplane:v\S+ internal render`, calls())
}

// BenchmarkComposites validates composites of examples/own-platform, which has five parts, one waiting for another.
func BenchmarkComposites(b *testing.B) {
	example := filepath.Join(testutil.Root(), "examples", "own-platform")
	for _, count := range []int{100, 400} {
		var text strings.Builder
		for i := range count - 1 {
			fmt.Fprintf(&text, "---\n{apiVersion: example.org/v1alpha1, kind: Environment, metadata: {name: e%d}, spec: {network: '10.20'}}\n", i)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			c := checker(b)
			c.AnyStack = true
			for b.Loop() {
				c.Runner = runner(b)
				require.Equal(b, check.Result{Passed: count + 2, Resources: 5 * count}, run(b, c, text.String(), example, "-"))
			}
		})
	}
}
