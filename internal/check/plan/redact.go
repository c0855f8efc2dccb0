package plan

import (
	"regexp"
	"strings"
)

const hidden = "(sensitive)"

const secretWord = `(?i)(?:passw|secret|token|credential|(?:api|private|access).?key)[\w-]*`

var (
	// pem runs to the end of a text that is cut short.
	pem = regexp.MustCompile(`(?s)-----BEGIN .*?(-----END [\w ]*-----|$)`)
	// assignment is a secret's name with its value, as in YAML, JSON, a shell or a connection string.
	assignment = regexp.MustCompile(secretWord + `(?:\\?["']\s*[:=]|\s*=|:\s)\s*\S`)
	// parameter has the forms of those that a message of ours never has. Ours put a colon after a field's path.
	parameter = regexp.MustCompile(`(` + secretWord + `=|(?:^|[\s"'{,]|\\n)(?:password|token)\\?"?: ?)[^&;\s]+`)

	// urlStart also matches a URL whose slashes JSON has escaped.
	urlStart = regexp.MustCompile(`:(\\*/){2}`)
	// login is the start of a URL that has a colon before its path. In hostAndPort, that is a port's.
	login       = regexp.MustCompile(`^[^\s/@\[?]*:`)
	hostAndPort = regexp.MustCompile(`^[^\s/@:]*:(\d+|\*)([/?#\\\s"',;)]|$)`)
	// bareLogin is user:password@host, with no scheme before it.
	bareLogin = regexp.MustCompile(`^(//)?[\w.+%-]*:\S+@`)
)

// holdsSecret reports whether a text has a key, or gives a value to something that is named like a secret.
func holdsSecret(text string) bool {
	return pem.MatchString(text) || assignment.MatchString(redactValue(text))
}

// Redact hides the keys in a message, and the user part and query of each URL.
func Redact(message string) string {
	if !strings.ContainsAny(message, ":=") && !strings.Contains(message, "-----") {
		return message
	}
	lines := strings.Split(pem.ReplaceAllString(message, hidden), "\n")
	for i, line := range lines {
		lines[i] = parameter.ReplaceAllString(redactURLs(line), "${1}"+hidden)
	}
	return strings.Join(lines, "\n")
}

var scheme = regexp.MustCompile(`^[A-Za-z][\w+.:-]*://`)

// redactValue hides the user part and query of each URL in a field's text. One that is all of it may have spaces.
func redactValue(text string) string {
	if start := scheme.FindString(text); start != "" {
		return start + redactAddress(text[len(start):])
	}
	isName := strings.HasPrefix(text, "arn:") || strings.Contains(text, "@sha256:")
	if bareLogin.MatchString(text) && !isName && !urlStart.MatchString(text) {
		return redactAddress(text)
	}
	return redactURLs(text)
}

func redactURLs(text string) string {
	var out strings.Builder
	for {
		start := urlStart.FindStringIndex(text)
		if start == nil {
			return out.String() + text
		}
		out.WriteString(text[:start[1]])
		text = text[start[1]:]
		end := addressEnd(text)
		out.WriteString(redactAddress(text[:end]))
		text = text[end:]
	}
}

func hasLogin(address string) bool {
	return login.MatchString(address) && !hostAndPort.MatchString(address)
}

// addressEnd finds the end of the URL that a text starts with, after its scheme. A password may hold spaces.
func addressEnd(text string) int {
	from := 0
	if hasLogin(text) {
		from = strings.LastIndex(text, "@") + 1
	}
	end := len(text)
	if space := strings.IndexAny(text[from:], " \t\n"); space >= 0 {
		end = from + space
	}
	return max(from, len(strings.TrimRight(text[:end], `"',;:]}`)))
}

// redactAddress takes a URL after its scheme. People do not escape passwords, so the user part runs to the last @.
func redactAddress(address string) string {
	at, query := strings.LastIndex(address, "@"), strings.IndexAny(address, "?#")
	// With no @, a login is what is left of a URL that was cut short.
	if (query >= 0 && query < at) || (at < 0 && hasLogin(address)) {
		return hidden
	}
	if query >= 0 {
		address = address[:query+1] + hidden
	}
	if at >= 0 {
		address = hidden + address[at:]
	}
	return address
}

// redact passes the plan's sentences and names through Redact. Its values have been through show.
func (p *Plan) redact() {
	all := [][]string{p.Warnings, p.Unknown}
	for _, c := range p.Changes {
		c.ExternalName = redactValue(c.ExternalName)
		all = append(all, c.Notes)
	}
	for _, sentences := range all {
		for i, sentence := range sentences {
			sentences[i] = Redact(sentence)
		}
	}
}
