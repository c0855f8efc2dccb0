package pipeline

import (
	"maps"
	"slices"

	wire "github.com/crossplane/crossplane/v2/proto/render/v1alpha1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// encode makes the request for one reconcile. The same input gives the same bytes.
func encode(in Input, addresses map[string]string) ([]byte, error) {
	message := &wire.CompositeInput{}
	var err error
	message.CompositeResource, err = structpb.NewStruct(in.Composite.Object)
	if err != nil {
		return nil, err
	}
	message.Composition, err = structpb.NewStruct(in.Composition.Object)
	if err != nil {
		return nil, err
	}
	if in.Definition != nil {
		message.CompositeResourceDefinition, err = structpb.NewStruct(in.Definition.Object)
		if err != nil {
			return nil, err
		}
	}
	message.ObservedResources, err = toStructs(in.Observed)
	if err != nil {
		return nil, err
	}
	message.RequiredResources, err = toStructs(in.Others)
	if err != nil {
		return nil, err
	}
	message.Credentials, err = toStructs(in.Credentials)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(addresses)) {
		message.Functions = append(message.Functions, &wire.FunctionInput{Name: name, Address: addresses[name]})
	}
	request := &wire.RenderRequest{Input: &wire.RenderRequest_Composite{Composite: message}}
	return proto.MarshalOptions{Deterministic: true}.Marshal(request)
}

func toStructs(objects []*unstructured.Unstructured) ([]*structpb.Struct, error) {
	var all []*structpb.Struct
	for _, object := range objects {
		value, err := structpb.NewStruct(object.Object)
		if err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, nil
}

// decode reads Crossplane's answer.
func decode(answer []byte) (Output, error) {
	var response wire.RenderResponse
	if err := proto.Unmarshal(answer, &response); err != nil {
		return Output{}, err
	}
	message := response.GetComposite()
	composite, err := fromStruct(message.GetCompositeResource())
	if err != nil {
		return Output{}, err
	}
	out := Output{Composite: composite}
	for _, value := range message.GetComposedResources() {
		part, err := fromStruct(value)
		if err != nil {
			return Output{}, err
		}
		out.Composed = append(out.Composed, part)
	}
	for _, event := range message.GetEvents() {
		if event.GetType() == "Warning" {
			out.Warnings = append(out.Warnings, event.GetMessage())
		}
	}
	return out, nil
}

// fromStruct goes through JSON, which turns whole numbers back into integers.
func fromStruct(value *structpb.Struct) (*unstructured.Unstructured, error) {
	text, err := value.MarshalJSON()
	if err != nil {
		return nil, err
	}
	object := &unstructured.Unstructured{}
	return object, object.UnmarshalJSON(text)
}
