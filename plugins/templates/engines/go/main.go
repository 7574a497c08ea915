// Renders templates for the `templates` plugin with text/template, and says where each byte came
// from. ../protocol.md describes what the two say to each other.
package main

import (
	"encoding/json"
	"os"
	"runtime"
	"runtime/debug"
	"time"
)

const (
	channelDescriptor = 3
	mostMemory        = 2 << 30
)

type setup struct {
	Vars     map[string]any `json:"vars"`
	FirstRun string         `json:"first_run"`
	values   *given         // Vars, built once for all requests
}

type document struct {
	Text string `json:"text"`
}

type request struct {
	Documents []document     `json:"documents"`
	Links     [][3]any       `json:"links"`
	Imports   []int          `json:"imports"`
	Values    map[string]any `json:"values"`
	BothRuns  bool           `json:"both_runs"`
}

// A site is a document's number, and a span of its bytes.
type site [3]int

type piece struct {
	At       site    `json:"at"`
	Text     *string `json:"text,omitempty"`
	Variable string  `json:"variable,omitempty"`
}

// A remark is something that the answer says about a site.
type remark struct {
	At     site   `json:"at"`
	Name   string `json:"name,omitempty"`
	Reason string `json:"reason,omitempty"`
}

type answer struct {
	Wants       [][2]any `json:"wants,omitempty"`
	Pieces      []piece  `json:"pieces,omitempty"`
	FirstPieces *[]piece `json:"first_pieces,omitempty"`
	Decided     []remark `json:"decided,omitempty"`
	FirstRun    *remark  `json:"first_run,omitempty"`
	Failure     *remark  `json:"failure,omitempty"`
	Missing     []remark `json:"missing,omitempty"`
}

// watchMemory ends the helper when a template takes too much. The plugin then starts another.
func watchMemory() {
	for range time.Tick(50 * time.Millisecond) {
		var statistics runtime.MemStats
		if runtime.ReadMemStats(&statistics); statistics.HeapAlloc > mostMemory {
			os.Exit(1)
		}
	}
}

func main() {
	debug.SetMaxStack(mostMemory / 4)
	go watchMemory()
	channel := os.NewFile(channelDescriptor, "channel")
	requests, answers := json.NewDecoder(channel), json.NewEncoder(channel)
	var options setup
	if answers.Encode(map[string]bool{"ready": true}) != nil || requests.Decode(&options) != nil {
		return
	}
	options.values = build(map[string]any{"map": options.Vars}, "", true)
	for {
		var next request
		if requests.Decode(&next) != nil || answers.Encode(newJob(&options, &next).answer()) != nil {
			return
		}
	}
}
