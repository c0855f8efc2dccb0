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
	tool, isFunction := tools.Functions[name]
	if !isFunction {
		tool = tools.Crossplane
	}
	if name == versions.AutoReadyName {
		out.SayOnce("! stand-in, not the real program: " + name)
	}
	if !tool.Cached() {
		if !tools.Has("go") {
			return "", fmt.Errorf("running a Composition needs %s, which Go must build first; "+
				"install Go from https://go.dev/dl", name)
		}
		out.SayOnce("Compositions run on Crossplane and its functions, which are built from source: minutes each, once.")
	}
	return tool.Path(tool.Name), tools.Ensure(ctx, out, tool)
}
