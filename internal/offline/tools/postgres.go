package tools

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"k8s-lab.local/awslab/internal/awsapi"
)

// postgres is a PostgreSQL whose master user may install what RDS allows. The catalog's script arranges that
// by moving the server, but conda-forge's build looks for its extensions only where it was installed.
func postgres(title, version string) Tool {
	// The package leaves out the library of the extension uuid-ossp.
	tool := conda("postgresql", title, "postgresql="+version, "libuuid")
	tool.Recipe = fmt.Sprint("trusting ", awsapi.RDSExtensions, " ", tool.Recipe)
	fetch := tool.Get
	tool.Get = func(ctx context.Context, dir string) error {
		if err := fetch(ctx, dir); err != nil {
			return err
		}
		for _, name := range awsapi.RDSExtensions {
			if err := trust(filepath.Join(dir, "share", "extension", name+".control")); err != nil {
				return err
			}
		}
		return nil
	}
	return tool
}

// trust lets users other than a superuser install the extension of a control file.
func trust(file string) error {
	control, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	// The file may be a hard link into micromamba's cache.
	if err := os.Remove(file); err != nil {
		return err
	}
	return os.WriteFile(file, append(control, "trusted = true\n"...), 0o644)
}
