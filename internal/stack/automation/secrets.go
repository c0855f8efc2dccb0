package automation

import (
	"bytes"
	"context"
	"os"
	"path"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/platform/config"
)

// EncryptExternalIDs makes secrets of the plain external ids in the working copy of the stack file.
// Pulumi copies that file's config into the backend's history at each update.
func (s *Stack) EncryptExternalIDs(ctx context.Context, f File, cfg *config.Config) error {
	if !config.Parse(f.Path, f.Data).Has("aws") {
		return nil
	}
	for key, id := range cfg.PlainExternalIDs() {
		value := auto.ConfigValue{Value: id, Secret: true}
		if err := s.SetConfigWithOptions(ctx, key, value, &auto.ConfigOptions{Path: true}); err != nil {
			return explain(err)
		}
	}
	return nil
}

// StoredSecrets is config.Layer.Stored for a command that does not start Pulumi. It says only
// whether the lab has an auth token, which decides the image and so what the lab can serve.
func StoredSecrets(l *lab.Lab) map[string]string {
	state, _ := os.ReadFile(stateFile(l))
	if !bytes.Contains(state, []byte(":Secret::"+path.Dir(config.StoredAuthToken)+`"`)) {
		return nil
	}
	return map[string]string{config.StoredAuthToken: string(config.Encrypted)}
}
