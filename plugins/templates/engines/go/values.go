package main

import (
	"fmt"
	"strconv"
	"strings"
)

// A given is one of the user's values. It stays a variable while it is only printed or assigned.
// Logic gets it through reveal or settle, which record that it decided the text.
type given struct {
	path       string
	value      any // a scalar, or []any or map[string]any of *given
	spelling   string
	isVariable bool
	isMissing  bool
}

// A lacking is the error of logic that needs a value that nobody gave.
type lacking struct{ name string }

func (l lacking) Error() string { return l.name + " has no value" }

// typed is what logic sees of a scalar of YAML 1.2.
func typed(kind, text string) any {
	switch kind {
	case "null":
		return nil
	case "boolean":
		return strings.EqualFold(text, "true")
	case "integer":
		base := 10
		if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o") {
			base = 0
		}
		if number, err := strconv.ParseInt(text, base, 0); err == nil {
			return int(number)
		}
	case "float":
		spelling := strings.NewReplacer(".inf", "inf", ".nan", "nan").Replace(strings.ToLower(text))
		if number, err := strconv.ParseFloat(spelling, 64); err == nil {
			return number
		}
	}
	return text
}

func pathTo(owner, key string) string {
	if owner == "" {
		return key
	}
	return owner + "." + key
}

// build makes a value from its description by the plugin. All inside a list is constant.
func build(described any, path string, isVariable bool) *given {
	if list, isList := described.([]any); isList {
		items := make([]any, len(list))
		for index, item := range list {
			items[index] = build(item, fmt.Sprintf("%s[%d]", path, index), false)
		}
		return &given{path: path, value: items, isVariable: isVariable}
	}
	fields, _ := described.(map[string]any)
	if inner, isMap := fields["map"].(map[string]any); isMap {
		entries := make(map[string]any, len(inner))
		for key, item := range inner {
			entries[key] = build(item, pathTo(path, key), isVariable)
		}
		return &given{path: path, value: entries}
	}
	kind, _ := fields["type"].(string)
	text, _ := fields["text"].(string)
	return &given{path, typed(kind, text), text, isVariable && fields["constant"] == nil, false}
}

func (g *given) isScalar() bool {
	switch g.value.(type) {
	case []any, map[string]any:
		return false
	}
	return true
}

// field is `owner.a.b`.
func field(owner any, keys ...string) (any, error) {
	for _, key := range keys {
		if settled, isMap := owner.(map[string]any); isMap {
			if owner, isMap = settled[key]; !isMap {
				return nil, lacking{key}
			}
			continue
		}
		holder, isGiven := owner.(*given)
		if !isGiven {
			return nil, fmt.Errorf("can't evaluate field %s in type %T", key, owner)
		}
		entries, _ := holder.value.(map[string]any)
		if owner = entries[key]; owner == nil {
			owner = &given{path: pathTo(holder.path, key), isMissing: true}
		}
	}
	return owner, nil
}

// reveal gives a value to logic. What a list or a map holds stays traced.
func (j *job) reveal(at int, value any) (any, error) {
	traced, isGiven := value.(*given)
	if !isGiven {
		return value, nil
	}
	if traced.isMissing {
		return nil, lacking{traced.path}
	}
	if traced.isVariable {
		j.decide(at, traced.path)
	}
	return traced.value, nil
}

func (j *job) decide(at int, name string) {
	if !j.hasDecided[name] {
		j.hasDecided[name] = true
		j.decided = append(j.decided, remark{At: j.sites[at], Name: name})
	}
}

// optional is settle for a value that has a default, and so may be missing.
func (j *job) optional(at int, value any) any {
	settled, err := j.settle(at, value)
	if needed, isMissing := err.(lacking); isMissing {
		j.decide(at, needed.name)
	}
	return settled
}

// settle does the same to any depth.
func (j *job) settle(at int, value any) (any, error) {
	value, err := j.reveal(at, value)
	switch inner := value.(type) {
	case []any:
		items := make([]any, len(inner))
		for index, item := range inner {
			items[index], _ = j.settle(at, item)
		}
		return items, nil
	case map[string]any:
		entries := make(map[string]any, len(inner))
		for _, key := range sortedKeys(inner) {
			entries[key], _ = j.settle(at, inner[key])
		}
		return entries, nil
	}
	return value, err
}
