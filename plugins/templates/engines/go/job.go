package main

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"
)

const (
	mostBytes  = 16 << 20
	mostPieces = 250_000
)

var (
	errTooLong = errors.New("it gives over 16 MiB of text or 250,000 pieces")
	// The name of each tree's source is its document's number.
	errorPattern = regexp.MustCompile(
		`(?s)^template: (\d+):(\d+)(?::\d+)?: (?:executing ".*?" at <.*?>: )?(?:error calling \w+_: )?(.*)`)
	namePattern = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`)
)

// A link is a name that a document gives to {{template}}.
type link struct {
	from int
	name string
}

// A job is one request.
type job struct {
	setup      *setup
	request    *request
	templates  *template.Template
	sites      []site
	called     []link
	uses       []remark // the variables that any branch names
	decided    []remark
	hasDecided map[string]bool
	firstRun   *remark

	// One rendering.
	isFirstRun bool
	pieces     []piece
	size       int
}

func newJob(options *setup, next *request) *job {
	j := &job{setup: options, request: next, hasDecided: map[string]bool{}}
	j.templates = template.New("").Funcs(j.functions())
	return j
}

func (j *job) functions() template.FuncMap {
	functions := template.FuncMap{
		"field_":  field,
		"reveal_": j.reveal,
		"settle_": j.settle,
		"print_":  j.print,
		"test_":   j.test,
		"copy_": func(at int) (string, error) {
			return j.add(piece{At: j.sites[at]}, j.sites[at][2]-j.sites[at][1])
		},
		"optional_": j.optional,
		"first_run_": func(at int) bool {
			if j.firstRun == nil {
				j.firstRun = &remark{At: j.sites[at]}
			}
			return j.isFirstRun
		},
	}
	if j.setup.FirstRun != "" {
		functions[j.setup.FirstRun] = func() bool { return false } // for the parser
	}
	return functions
}

// test gives `if` and `with` something false, or else the value, still traced.
func (j *job) test(at int, value any) (any, error) {
	revealed, err := j.reveal(at, value)
	if isTrue, _ := template.IsTrue(revealed); !isTrue {
		return revealed, err
	}
	return value, nil
}

func (j *job) add(next piece, size int) (string, error) {
	j.pieces = append(j.pieces, next)
	if j.size += size; j.size > mostBytes || len(j.pieces) > mostPieces {
		return "", errTooLong
	}
	return "", nil
}

func (j *job) print(at int, value any) (string, error) {
	traced, isGiven := value.(*given)
	if isGiven && traced.isScalar() {
		if traced.isVariable || traced.isMissing && namePattern.MatchString(traced.path) {
			return j.add(piece{At: j.sites[at], Variable: traced.path}, len(traced.spelling))
		}
		if !traced.isMissing {
			value = traced.spelling
		}
	}
	value, err := j.settle(at, value)
	if err != nil {
		return "", err
	}
	text := fmt.Sprint(value)
	if value == nil {
		text = "<no value>"
	}
	return j.add(piece{At: j.sites[at], Text: &text}, len(text))
}

func sortedKeys[Value any](entries map[string]Value) []string {
	keys := make([]string, 0, len(entries))
	for key := range entries {
		keys = append(keys, key)
	}
	sort.Strings(keys)
	return keys
}

// load parses a document, and adds it under `name` with all that it defines.
func (j *job) load(number int, name string) error {
	own := strconv.Itoa(number)
	parsed, err := template.New(own).Funcs(j.functions()).Parse(j.request.Documents[number].Text)
	if err != nil {
		return err
	}
	trees := map[string]*parse.Tree{}
	for _, defined := range parsed.Templates() {
		trees[defined.Name()] = defined.Tree
	}
	for _, key := range sortedKeys(trees) {
		instrumenter{j, number, key == own && number == 0}.list(trees[key].Root)
		if key == own {
			_, err = j.templates.AddParseTree(name, trees[key])
		} else {
			_, err = j.templates.AddParseTree(key, trees[key])
		}
	}
	return err
}

// loadAll takes a name that no file defines for the name of a file, as ParseFiles would.
func (j *job) loadAll() (wants [][2]any, err error) {
	for _, number := range append(j.request.Imports, 0) {
		if err := j.load(number, "document "+strconv.Itoa(number)); err != nil {
			return nil, err
		}
	}
	links := map[link]any{}
	for _, known := range j.request.Links {
		links[link{int(known[0].(float64)), known[1].(string)}] = known[2]
	}
	for index := 0; index < len(j.called) && err == nil; index++ {
		next := j.called[index]
		found, wasAsked := links[next]
		if j.templates.Lookup(next.name) != nil {
			continue
		}
		if number, exists := found.(float64); exists {
			err = j.load(int(number), next.name)
		} else if !wasAsked {
			links[next] = nil
			wants = append(wants, [2]any{next.from, next.name})
		}
	}
	return wants, err
}

// values gives those of the run, with the task's own in the place of any of the same name.
func (j *job) values() *given {
	if len(j.request.Values) == 0 {
		return j.setup.values
	}
	all := map[string]any{}
	for name, value := range j.setup.values.value.(map[string]any) {
		all[name] = value
	}
	for name, described := range j.request.Values {
		all[name] = build(described, name, true)
	}
	return &given{value: all}
}

func (j *job) render(isFirstRun bool) ([]piece, error) {
	j.isFirstRun, j.pieces, j.size = isFirstRun, []piece{}, 0
	err := j.templates.ExecuteTemplate(io.Discard, "document 0", j.values())
	return j.pieces, err
}

// place takes the position out of one of text/template's messages.
func (j *job) place(err error) *remark {
	parts := errorPattern.FindStringSubmatch(err.Error())
	if parts == nil {
		return &remark{Reason: err.Error()}
	}
	number, _ := strconv.Atoi(parts[1])
	line, _ := strconv.Atoi(parts[2])
	lines := strings.SplitAfterN(j.request.Documents[number].Text, "\n", line)
	offset := len(j.request.Documents[number].Text)
	if len(lines) > 0 {
		offset -= len(lines[len(lines)-1])
	}
	return &remark{At: site{number, offset, offset}, Reason: parts[3]}
}

func (j *job) failure(err error) answer {
	result := answer{Failure: j.place(err)}
	isListed := map[string]bool{}
	var needed lacking
	if errors.As(err, &needed) {
		result.Failure.Reason = ""
		result.Missing = []remark{{At: result.Failure.At, Name: needed.name}}
		isListed[needed.name] = true
	}
	values := j.values()
	for _, use := range j.uses {
		found, _ := field(values, strings.Split(use.Name, ".")...)
		if found.(*given).isMissing && !isListed[use.Name] {
			isListed[use.Name] = true
			result.Missing = append(result.Missing, use)
		}
	}
	return result
}

func (j *job) answer() answer {
	wants, err := j.loadAll()
	if err == nil && wants != nil {
		return answer{Wants: wants}
	}
	var result answer
	if err == nil {
		result.Pieces, err = j.render(false)
	}
	if err == nil && j.firstRun != nil && j.request.BothRuns {
		var pieces []piece
		pieces, err = j.render(true)
		result.FirstPieces = &pieces
	}
	if err != nil {
		return j.failure(err)
	}
	result.Decided, result.FirstRun = j.decided, j.firstRun
	return result
}
