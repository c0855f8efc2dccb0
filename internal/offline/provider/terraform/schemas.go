package terraform

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin5"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
)

// Schemas are the few of Terraform's schemas that are in use. Asking a pod's
// process for all of them would cost seconds, and more memory than the process.
type Schemas struct {
	response tfplugin5.GetProviderSchema_Response
}

// ExtractSchemas writes the schemas of some types to a file. Terraform is
// never configured, so it makes no call.
func ExtractSchemas(ctx context.Context, binary, file string, types []string) error {
	p, err := launch(binary)
	if err != nil {
		return err
	}
	defer p.Close()
	all, err := p.rpc.GetSchema(ctx, &tfplugin5.GetProviderSchema_Request{}, grpc.MaxCallRecvMsgSize(256<<20))
	if err != nil {
		return fmt.Errorf("cannot get Terraform's schemas: %w", err)
	}
	maps.DeleteFunc(all.ResourceSchemas, func(name string, _ *tfplugin5.Schema) bool {
		return !slices.Contains(types, name)
	})
	data, err := proto.Marshal(&tfplugin5.GetProviderSchema_Response{Provider: all.Provider,
		ProviderMeta: all.ProviderMeta, ResourceSchemas: all.ResourceSchemas})
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o644)
}

// ReadSchemas reads what ExtractSchemas wrote.
func ReadSchemas(file string) (*Schemas, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	s := &Schemas{}
	return s, proto.Unmarshal(data, &s.response)
}

// Resource is the schema of one type.
func (s *Schemas) Resource(name string) *configschema.Block {
	return blockOf(s.response.ResourceSchemas[name].GetBlock())
}

var nestings = map[tfplugin5.Schema_NestedBlock_NestingMode]configschema.NestingMode{
	tfplugin5.Schema_NestedBlock_SINGLE: configschema.NestingSingle,
	tfplugin5.Schema_NestedBlock_GROUP:  configschema.NestingGroup,
	tfplugin5.Schema_NestedBlock_LIST:   configschema.NestingList,
	tfplugin5.Schema_NestedBlock_SET:    configschema.NestingSet,
	tfplugin5.Schema_NestedBlock_MAP:    configschema.NestingMap,
}

// blockOf converts a schema from the plugin protocol's form, without its descriptions.
func blockOf(wire *tfplugin5.Schema_Block) *configschema.Block {
	block := &configschema.Block{
		Attributes: map[string]*configschema.Attribute{},
		BlockTypes: map[string]*configschema.NestedBlock{},
	}
	for _, a := range wire.GetAttributes() {
		valueType, err := ctyjson.UnmarshalType(a.Type)
		if err != nil {
			panic(err) // Terraform wrote this type with the same library.
		}
		block.Attributes[a.Name] = &configschema.Attribute{
			Type: valueType, Required: a.Required, Optional: a.Optional, Computed: a.Computed, Sensitive: a.Sensitive,
		}
	}
	for _, b := range wire.GetBlockTypes() {
		block.BlockTypes[b.TypeName] = &configschema.NestedBlock{
			Block: *blockOf(b.Block), Nesting: nestings[b.Nesting], MinItems: int(b.MinItems), MaxItems: int(b.MaxItems),
		}
	}
	return block
}
