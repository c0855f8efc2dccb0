package platform

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/platform/config"
)

// refuseExposedSecrets fails if the stack file gives a secret away. Pulumi hands
// the program only plain values, so it has to look at the file itself.
func refuseExposedSecrets(ctx *pulumi.Context, cfg *config.Config) error {
	name := "Pulumi." + ctx.Stack() + ".yaml"
	// Pulumi may have been given another file, so this one need not exist.
	file, _ := config.ReadFile(filepath.Join(ctx.RootDirectory(), name))
	problems, encrypted := file.PublicSecrets(), file.EncryptedKeys()
	if len(encrypted) == 0 && cfg.Lab() && config.PassphraseIsPublic() {
		for _, key := range cfg.SecretKeys() {
			top, _, _ := strings.Cut(key, ".")
			if ctx.IsConfigSecret(top) {
				problems = append(problems, config.PublicSecret("", 0, key, true))
			}
		}
	}

	// Pulumi says only whether awslab:aws has any secret. The file says which.
	for _, key := range slices.Sorted(maps.Keys(cfg.PlainExternalIDs())) {
		if !ctx.IsConfigSecret(config.Namespace+":aws") || (len(encrypted) > 0 && !slices.Contains(encrypted, key)) {
			problems = append(problems, config.Problem{File: name, Path: key, Message: "is not encrypted, and Pulumi " +
				"would copy it into the backend's history; run `pulumi config set --secret --path '" + key + "'`"})
		}
	}
	if len(problems) > 0 {
		return problems
	}
	return nil
}
