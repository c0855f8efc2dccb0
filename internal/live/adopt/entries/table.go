package entries

import (
	"errors"

	"k8s-lab.local/awslab/internal/live/adopt/tfstate"
)

type index struct {
	Name, HashKey, RangeKey string
	// KeySchema is how newer providers write the keys.
	KeySchema []struct{ AttributeName, KeyType string }
}

func (i index) keys() (Keys, error) {
	if len(i.KeySchema) == 0 {
		return Keys{i.HashKey, i.RangeKey}, nil
	}
	byType := map[string]string{}
	for _, key := range i.KeySchema {
		byType[key.KeyType] = key.AttributeName
	}
	if len(byType) < len(i.KeySchema) {
		return Keys{}, errors.New("the catalog has no index whose key is several attributes")
	}
	return Keys{byType["HASH"], byType["RANGE"]}, nil
}

// keyTypes has the catalog's word for each type of key but the default.
var keyTypes = map[string]string{"N": "number", "B": "binary"}

func table(r tfstate.Resource) (draft, error) {
	a, err := decode[struct {
		Name, HashKey, RangeKey string
		Attribute               []struct{ Name, Type string }
		GlobalSecondaryIndex    []index
		TTL                     block[struct {
			Enabled       bool
			AttributeName string
		}]
	}](r)
	if err != nil {
		return draft{}, err
	}
	d := draft{Entry: Entry{
		Engine: "dynamodb", Existing: a.Name, Keys: Keys{a.HashKey, a.RangeKey},
		Indexes: map[string]Keys{}, KeyTypes: map[string]string{},
	}}
	if a.TTL.value.Enabled {
		d.TTL = a.TTL.value.AttributeName
	}
	isKey := map[string]bool{a.HashKey: true, a.RangeKey: true}
	for _, i := range a.GlobalSecondaryIndex {
		keys, err := i.keys()
		if err != nil {
			return draft{}, err
		}
		d.Indexes[i.Name] = keys
		isKey[keys.PartitionKey], isKey[keys.SortKey] = true, true
	}
	for _, attribute := range a.Attribute {
		if isKey[attribute.Name] && keyTypes[attribute.Type] != "" {
			d.KeyTypes[attribute.Name] = keyTypes[attribute.Type]
		}
	}
	return d, nil
}
