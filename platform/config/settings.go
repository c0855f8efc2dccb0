package config

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"k8s-lab.local/awslab/internal/awsapi"
)

// Setting documents one key.
type Setting struct {
	Key, Type, Default, Doc string
}

// Settings lists every key, with the default that it has in a lab.
func Settings() []Setting {
	c := &Config{Services: awsapi.DefaultServices()}
	c.applyDefaults(&report{}, "lab")
	// These depend on other keys, which their text explains.
	c.NamePrefix, c.Catalog.Enabled, c.Catalog.Engines = "", nil, nil
	c.LocalStack.Capabilities = Capabilities{}
	return settingsOf("", "", reflect.ValueOf(c))
}

func settingsOf(key, doc string, v reflect.Value) []Setting {
	t := v.Type()
	switch {
	case t.Kind() == reflect.Pointer && v.IsNil():
		return settingsOf(key, doc, reflect.Zero(t.Elem()))
	case t.Kind() == reflect.Pointer:
		return settingsOf(key, doc, v.Elem())
	case t == reflect.TypeFor[Resources]():
		value := ""
		r, _ := reflect.TypeAssert[Resources](v)
		if !v.IsZero() {
			value = fmt.Sprintf("%s, %s / %s, %s", r.Requests.CPU, r.Requests.Memory, r.Limits.CPU, r.Limits.Memory)
		}
		return []Setting{{key, "resources", value, "Requests / limits, each with cpu and memory."}}
	case t.Kind() == reflect.Map && t.Elem() != reflect.TypeFor[string]():
		return settingsOf(key+".NAME", doc, reflect.Zero(t.Elem()))
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		return settingsOf(key+"[]", doc, reflect.Zero(t.Elem()))
	case t.Kind() == reflect.Struct:
		var all []Setting
		for field, value := range v.Fields() {
			switch {
			case !field.IsExported():
			case !field.Anonymous:
				all = append(all, settingsOf(childKey(key, field.Tag.Get("key")), field.Tag.Get("doc"), value)...)
			case key == "":
				// Every component embeds the same keys as the stack, so they are listed once.
				all = append(all, settingsOf("", "", value)...)
			}
		}
		return all
	}
	setting := Setting{Key: key, Type: typeName(v.Interface()), Doc: doc}
	if !v.IsZero() {
		setting.Default = strings.ReplaceAll(fmt.Sprint(v.Interface()), " ", ", ")
	}
	return []Setting{setting}
}

func typeName(value any) string {
	switch value.(type) {
	case bool:
		return "switch"
	case int:
		return "number"
	case time.Duration:
		return "duration"
	case Bytes:
		return "size"
	case Secret:
		return "secret"
	case Policy:
		return "policy"
	case []string:
		return "list"
	case map[string]string:
		return "mapping"
	}
	return "text"
}
