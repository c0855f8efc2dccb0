package pipeline

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// The field numbers of Crossplane's render.proto. Its Go package is in Crossplane's main module,
// whose dependencies clash with ours.
const (
	// Of RenderRequest and RenderResponse.
	compositeField = 2
	// Of CompositeInput.
	inComposite, inComposition, inFunctions, inObserved, inRequired, inDefinition = 1, 2, 3, 4, 5, 8
	// Of FunctionInput.
	functionName, functionAddress = 1, 2
	// Of CompositeOutput.
	outComposite, outComposed, outEvents = 1, 2, 4
	// Of Event.
	eventType, eventMessage = 1, 3
)

func appendField(message []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), value)
}

func encode(in Input, addresses map[string]string) ([]byte, error) {
	var message []byte
	for number, objects := range map[protowire.Number][]*unstructured.Unstructured{
		inComposite: {in.Composite}, inComposition: {in.Composition}, inDefinition: {in.Definition},
		inObserved: in.Observed, inRequired: in.Others,
	} {
		for _, object := range objects {
			if object == nil {
				continue
			}
			value, err := structpb.NewStruct(object.Object)
			if err != nil {
				return nil, err
			}
			data, err := proto.Marshal(value)
			if err != nil {
				return nil, err
			}
			message = appendField(message, number, data)
		}
	}
	for name, address := range addresses {
		function := appendField(appendField(nil, functionName, []byte(name)), functionAddress, []byte(address))
		message = appendField(message, inFunctions, function)
	}
	return appendField(nil, compositeField, message), nil
}

// fieldsOf splits a message into the values of its text and message fields.
func fieldsOf(message []byte) (map[protowire.Number][][]byte, error) {
	fields := map[protowire.Number][][]byte{}
	for len(message) > 0 {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return nil, protowire.ParseError(length)
		}
		if kind == protowire.BytesType {
			value, _ := protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			fields[number] = append(fields[number], value)
		}
		message = message[length:]
	}
	return fields, nil
}

// last is the value of a field that is not repeated.
func last(values [][]byte) []byte {
	if len(values) == 0 {
		return nil
	}
	return values[len(values)-1]
}

func decodeObject(data []byte) (*unstructured.Unstructured, error) {
	var value structpb.Struct
	if err := proto.Unmarshal(data, &value); err != nil {
		return nil, err
	}
	// The way through JSON turns whole numbers back into integers.
	text, err := value.MarshalJSON()
	if err != nil {
		return nil, err
	}
	object := &unstructured.Unstructured{}
	return object, object.UnmarshalJSON(text)
}

func decode(response []byte) (out Output, _ error) {
	fields, err := fieldsOf(response)
	if err == nil {
		fields, err = fieldsOf(last(fields[compositeField]))
	}
	if err == nil {
		out.Composite, err = decodeObject(last(fields[outComposite]))
	}
	if err != nil {
		return out, err
	}
	for _, data := range fields[outComposed] {
		object, err := decodeObject(data)
		if err != nil {
			return out, err
		}
		out.Composed = append(out.Composed, object)
	}
	for _, data := range fields[outEvents] {
		event, err := fieldsOf(data)
		if err != nil {
			return out, err
		}
		if string(last(event[eventType])) == "Warning" {
			out.Warnings = append(out.Warnings, string(last(event[eventMessage])))
		}
	}
	return out, nil
}
