package request

import (
	"regexp"
	"slices"
	"strings"
)

// statements needs the action of each PartiQL statement in a field, on its table or index.
func statements(path string) func(*reading) {
	return func(in *reading) {
		if in.Operation == "ExecuteTransaction" {
			in.set("dynamodb:EnclosingOperation", in.Operation)
		}
		texts := in.fields.texts(path)
		if len(texts) == 0 {
			texts = []string{""}
		}
		seen := map[statement]bool{}
		for _, text := range texts {
			s := parseStatement(text)
			if !seen[s] {
				seen[s] = true
				in.need(s.action, in.indexARN(s.table, s.index))
			}
		}
	}
}

type statement struct{ action, table, index string }

// token is a comment, a string, a quoted name, a bare word, or any other character.
var token = regexp.MustCompile(`--.*|(?s:/\*.*?\*/)|'(?:[^']|'')*'|"[^"]*"|[\w$-]+|\S`)

// verbs has the action of each kind of statement, and the word that its table follows. EXISTS wraps a SELECT.
var verbs = map[string]struct{ action, beforeTable string }{
	"SELECT": {"PartiQLSelect", "FROM"},
	"EXISTS": {"PartiQLSelect", "FROM"},
	"INSERT": {"PartiQLInsert", "INTO"},
	"UPDATE": {"PartiQLUpdate", "UPDATE"},
	"DELETE": {"PartiQLDelete", "FROM"},
}

// longestStatement is twice what DynamoDB accepts.
const longestStatement = 16 << 10

// parseStatement takes what it cannot read for a SELECT from an unknown table.
func parseStatement(text string) statement {
	text = text[:min(len(text), longestStatement)]
	tokens := slices.DeleteFunc(token.FindAllString(text, -1), func(t string) bool {
		return strings.HasPrefix(t, "--") || strings.HasPrefix(t, "/*")
	})
	// Spare tokens save a check of the length at each step.
	tokens = append(tokens, "", "", "")
	verb, known := verbs[strings.ToUpper(tokens[0])]
	if !known {
		return statement{action: "PartiQLSelect"}
	}
	s := statement{action: verb.action}
	i := slices.IndexFunc(tokens, func(t string) bool { return strings.EqualFold(t, verb.beforeTable) })
	if i < 0 {
		return s
	}
	s.table = tableName(tokens[i+1])
	if tokens[i+2] == "." {
		s.index = tableName(tokens[i+3])
	}
	return s
}

// tableName is empty for a token that can name no table or index, such as a string with an item's value.
func tableName(t string) string {
	if strings.HasPrefix(t, `"`) || isName(t) {
		return strings.Trim(t, `"`)
	}
	return ""
}
