package input

import (
	"os"
	"path/filepath"
	"strings"
)

// chartOf returns the folder of the Helm chart that a file is part of, or "". Other files
// in that folder, such as those in crds, are plain manifests.
func chartOf(file string) string {
	isChart := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "Chart.yaml"))
		return err == nil
	}
	if name := filepath.Base(file); (name == "Chart.yaml" || strings.HasPrefix(name, "values")) &&
		isChart(filepath.Dir(file)) {
		return filepath.Dir(file)
	}
	// The relative path is for messages, and the absolute one has the names of the folders above.
	absolute, _ := filepath.Abs(file)
	for dir, shown := absolute, file; dir != filepath.Dir(dir); dir, shown = filepath.Dir(dir), filepath.Join(shown, "..") {
		if filepath.Base(dir) == "templates" && isChart(filepath.Dir(dir)) {
			return filepath.Join(shown, "..")
		}
	}
	return ""
}
