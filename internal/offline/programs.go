package offline

import (
	"context"
	"fmt"

	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/internal/versions"
)

// Program returns the path of Crossplane, or of one of versions.Functions, which it builds if need be.
func Program(ctx context.Context, out *ui.Printer, name string) (string, error) {
	tool := toolOf(name)
	if name == versions.AutoReadyName {
		out.SayOnce("! stand-in, not the real program: " + name)
	}
	if !tool.Cached() {
		if !tools.Has("go") {
			return "", fmt.Errorf("running a Composition needs %s, which Docker can run or Go can build; "+
				"start Docker, or install Go from https://go.dev/dl", name)
		}
		out.SayOnce("Compositions run on Crossplane and its functions, which are built from source: minutes each, once.")
	}
	return tool.Path(tool.Name), tools.Ensure(ctx, out, tool)
}

// Built reports whether Program has one at hand, with no build.
func Built(name string) bool { return toolOf(name).Cached() }

func toolOf(name string) tools.Tool {
	if function, ok := tools.Functions[name]; ok {
		return function
	}
	return tools.Crossplane
}
