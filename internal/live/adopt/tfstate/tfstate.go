// Package tfstate reads the resources of a Terraform or OpenTofu state.
package tfstate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"k8s-lab.local/awslab/internal/yamlsafe"
)

// Resource is one instance of a managed resource.
type Resource struct {
	// Address is the one that `terraform state rm` takes, such as module.shop.aws_s3_bucket.logs["eu"].
	Address string
	// Type is one such as aws_s3_bucket.
	Type string
	// Attributes may hold secrets. They are nil if the state has them only in the form of Terraform 0.11.
	Attributes map[string]any
	// Sensitive names the attributes that Terraform marks so, in whole or in part.
	Sensitive []string
	// Deposed is true for an object that Terraform has replaced, and has yet to destroy.
	Deposed bool
}

// file has the top-level fields of each JSON file that Terraform writes and that may be taken for a state.
type file struct {
	// Version and Resources are those of `terraform state pull`.
	Version   *int             `json:"version"`
	Resources []storedResource `json:"resources"`
	// FormatVersion and Values are those of `terraform show -json`.
	FormatVersion string `json:"format_version"`
	Values        struct {
		RootModule shownModule `json:"root_module"`
	} `json:"values"`

	Backend       json.RawMessage `json:"backend"`
	PlannedValues json.RawMessage `json:"planned_values"`
	EncryptedData json.RawMessage `json:"encrypted_data"`
}

const pull = "pass the output of `terraform state pull`"

// Read returns the managed resources of a state of version 4, or of the output of `terraform show -json`.
// Its errors repeat no value of the state's.
func Read(r io.Reader) ([]Resource, error) {
	data, err := yamlsafe.ReadAll(r)
	if errors.Is(err, yamlsafe.ErrTooLarge) {
		return nil, fmt.Errorf("it is larger than %d MiB; keep only the resources to adopt, as with "+
			"`jq '.resources |= map(select(.module == \"module.shop\"))'`", yamlsafe.MaxBytes>>20)
	}
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty; " + pull + ", run where Terraform has a state")
	}
	var f file
	if err := json.Unmarshal(data, &f); err != nil {
		return nil, explain(data, err)
	}
	switch {
	case f.EncryptedData != nil:
		return nil, errors.New("it is encrypted; pass the output of `tofu show -json`")
	case f.Backend != nil:
		return nil, errors.New("it only says which backend has the state; " + pull)
	case f.PlannedValues != nil:
		return nil, errors.New("it is a plan, whose resources may not exist; " + pull)
	case strings.HasPrefix(f.FormatVersion, "0.") || strings.HasPrefix(f.FormatVersion, "1."):
		return f.Values.RootModule.resources(), nil
	case f.FormatVersion != "":
		return nil, errors.New("its format_version is not 0.x or 1.x, which awslab reads; " + pull)
	case f.Version == nil:
		return nil, errors.New("it is no Terraform state, since it has no version; " + pull)
	case *f.Version != 4:
		return nil, fmt.Errorf("it has version %d, and awslab reads version 4; %s, from Terraform 0.12 or a later 0.x or 1.x",
			*f.Version, pull)
	}
	var all []Resource
	for _, stored := range f.Resources {
		all = append(all, stored.resources()...)
	}
	return all, nil
}

func explain(data []byte, err error) error {
	lineOf := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: it is not JSON, or is cut short; %s", lineOf(syntax.Offset), pull)
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: no Terraform state has such a value there; %s", lineOf(mistyped.Offset), pull)
	}
	return err
}
