package automation

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"k8s-lab.local/awslab/platform/config"
)

// requireBackend fails if the user has chosen no backend. Pulumi would turn to its own cloud.
func requireBackend(f File) error {
	project, err := f.Project.parse()
	if err != nil {
		return err
	}
	if project.Backend != nil || os.Getenv("PULUMI_BACKEND_URL") != "" || os.Getenv("PULUMI_ACCESS_TOKEN") != "" {
		return nil
	}
	// If the login cannot be read, Pulumi says why.
	login, unreadable := workspace.GetStoredCredentials()
	if unreadable == nil && login.Current == "" {
		return fmt.Errorf("the state of stack %s belongs in a Pulumi backend of yours, and none is chosen; "+
			"export PULUMI_BACKEND_URL, such as s3://my-state-bucket, or run `pulumi login`", f.Stack)
	}
	return nil
}

// create makes the stack in the user's backend, with the secrets provider that its file names, else the backend's
// default. The user's own file is at the path original.
func (s *Stack) create(ctx context.Context, in auto.Workspace, f File, original string) error {
	before, err := f.settings()
	if err != nil {
		return err
	}
	const choices = "export a PULUMI_CONFIG_PASSPHRASE of your own, " +
		"or add a line such as `secretsprovider: awskms://alias/pulumi` to the stack file"
	byPassphrase := before.SecretsProvider == "" || before.SecretsProvider == "passphrase"
	switch {
	case before.EncryptionSalt == config.PublicSalt:
		return fmt.Errorf("%s: encryptionsalt: is a lab's, whose passphrase is public; remove it, and %s", f.Path, choices)
	case byPassphrase && config.PassphraseIsPublic():
		return fmt.Errorf("stack %s uses real AWS, but the passphrase is a lab's, which is public; %s", f.Stack, choices)
	}
	err = s.out.Step("make stack "+f.Stack+" in your Pulumi backend", func() (err error) {
		s.Stack, err = auto.NewStack(ctx, f.Stack, in)
		return explain(err)
	})
	if err != nil && byPassphrase && !hasPassphrase() {
		return fmt.Errorf("%w\n  next: %s", err, choices)
	}
	if err != nil {
		return err
	}
	after, err := in.StackSettings(ctx, f.Stack)
	if err != nil {
		return err
	}
	var line string
	switch {
	case after.EncryptedKey != before.EncryptedKey:
		line = "encryptedkey: " + after.EncryptedKey
	case after.EncryptionSalt != before.EncryptionSalt && after.EncryptionSalt != "":
		line = "encryptionsalt: " + after.EncryptionSalt
	default:
		return nil
	}
	name := "Pulumi." + f.Stack + filepath.Ext(original)
	if err := appendKey(original, line, after); err != nil {
		s.out.Warn(fmt.Sprintf("cannot add the stack's key to %s: %s; add `%s` to it yourself", name, err, line))
		return nil
	}
	s.out.Say("%s has a new last line, for the stack's secrets. It reveals none of them; commit it.", name)
	return nil
}

func hasPassphrase() bool {
	return os.Getenv("PULUMI_CONFIG_PASSPHRASE") != "" || os.Getenv("PULUMI_CONFIG_PASSPHRASE_FILE") != ""
}

// appendKey adds a line to a stack file and leaves the rest as it was typed, which Pulumi's own writer would not.
// The file must then have the key of want.
func appendKey(path, line string, want *workspace.ProjectStack) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	newline := "\n"
	if bytes.Contains(data, []byte("\r\n")) {
		newline = "\r\n"
	}
	if !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, newline...)
	}
	data = append(data, line+newline...)
	got, err := File{Path: path, Data: data}.settings()
	if err != nil || got.EncryptedKey != want.EncryptedKey || got.EncryptionSalt != want.EncryptionSalt {
		return errors.New("a line at its end would not be read")
	}
	return os.WriteFile(path, data, 0o644)
}
