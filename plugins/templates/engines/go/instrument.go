package main

import (
	"strconv"
	"strings"
	"text/template/parse"
)

// An instrumenter changes a template's tree so that all text goes through the job's functions,
// and so that logic gets each value through `reveal_` or `settle_`.
type instrumenter struct {
	job      *job
	document int
	// Dot is the whole of the values, so a field is the name of a variable.
	atRoot bool
}

func call(name string, position parse.Pos, arguments ...parse.Node) *parse.CommandNode {
	function := parse.NewIdentifier(name).SetPos(position)
	all := append([]parse.Node{function}, arguments...)
	return &parse.CommandNode{NodeType: parse.NodeCommand, Pos: position, Args: all}
}

func pipe(commands ...*parse.CommandNode) *parse.PipeNode {
	return &parse.PipeNode{NodeType: parse.NodePipe, Pos: commands[0].Pos, Cmds: commands}
}

// site registers a span, and gives its number as an argument.
func (in instrumenter) site(start, end int) parse.Node {
	number := len(in.job.sites)
	in.job.sites = append(in.job.sites, site{in.document, start, end})
	return &parse.NumberNode{
		NodeType: parse.NodeNumber, IsInt: true, Int64: int64(number), Text: strconv.Itoa(number),
	}
}

func (in instrumenter) through(name string, at parse.Pos, operand ...parse.Node) *parse.CommandNode {
	return call(name, at, append([]parse.Node{in.site(int(at), int(at))}, operand...)...)
}

func (in instrumenter) fields(owner parse.Node, keys []string, isRoot, isOptional bool) parse.Node {
	arguments := []parse.Node{owner}
	for _, key := range keys {
		quoted := &parse.StringNode{NodeType: parse.NodeString, Quoted: strconv.Quote(key), Text: key}
		arguments = append(arguments, quoted)
	}
	if isRoot && !isOptional {
		at := int(owner.Position())
		use := remark{At: site{in.document, at, at}, Name: strings.Join(keys, ".")}
		in.job.uses = append(in.job.uses, use)
	}
	return pipe(call("field_", owner.Position(), arguments...))
}

// operand is an argument whose value may stay traced.
func (in instrumenter) operand(node parse.Node, isOptional bool) parse.Node {
	switch node := node.(type) {
	case *parse.FieldNode:
		return in.fields(&parse.DotNode{Pos: node.Pos}, node.Ident, in.atRoot, isOptional)
	case *parse.VariableNode:
		if keys := node.Ident[1:]; len(keys) > 0 {
			node.Ident = node.Ident[:1]
			return in.fields(node, keys, node.Ident[0] == "$", isOptional)
		}
	case *parse.ChainNode:
		return in.fields(in.operand(node.Node, isOptional), node.Field, false, isOptional)
	case *parse.PipeNode:
		in.pipeline(node)
	}
	return node
}

func isConstant(node parse.Node) bool {
	switch node.Type() {
	case parse.NodeBool, parse.NodeNil, parse.NodeNumber, parse.NodeString:
		return true
	}
	return false
}

// keysOf gives the keys of `index .params "a" "b"`, which is no more than `.params.a.b`.
func keysOf(command *parse.CommandNode) []string {
	var keys []string
	if command.Args[0].String() != "index" || len(command.Args) < 3 {
		return nil
	}
	for _, argument := range command.Args[2:] {
		key, isString := argument.(*parse.StringNode)
		if !isString {
			return nil
		}
		keys = append(keys, key.Text)
	}
	return keys
}

func (in instrumenter) command(command *parse.CommandNode, isPiped bool) {
	first := command.Args[0]
	if keys := keysOf(command); keys != nil && !isPiped {
		isRoot := in.atRoot && command.Args[1].Type() == parse.NodeDot
		owner := in.operand(command.Args[1], true)
		command.Args = []parse.Node{in.fields(owner, keys, isRoot, false)}
		return
	}
	function, isCall := first.(*parse.IdentifierNode)
	if !isCall {
		command.Args[0] = in.operand(first, false)
		return
	}
	if function.Ident == in.job.setup.FirstRun {
		*command = *in.through("first_run_", function.Pos)
		return
	}
	// `or .days 7` is how a template gives a default.
	hasDefault := function.Ident == "or" && isConstant(command.Args[len(command.Args)-1])
	for index, argument := range command.Args[1:] {
		if argument.Type() == parse.NodeIdentifier {
			argument = pipe(call(argument.String(), argument.Position()))
		}
		if !isConstant(argument) {
			how := in.settler(function.Ident, hasDefault)
			operand := in.operand(argument, hasDefault)
			command.Args[index+1] = pipe(in.through(how, argument.Position(), operand))
		}
	}
}

// settler names the function through which the arguments of `function` go.
func (in instrumenter) settler(function string, hasDefault bool) string {
	switch {
	case hasDefault:
		return "optional_"
	case function == "index" || function == "slice" || function == "len":
		return "reveal_"
	}
	return "settle_"
}

func (in instrumenter) pipeline(node *parse.PipeNode) {
	var commands []*parse.CommandNode
	for index, command := range node.Cmds {
		if index > 0 {
			commands = append(commands, in.through("settle_", command.Pos))
		}
		in.command(command, index > 0)
		commands = append(commands, command)
	}
	node.Cmds = commands
}

// action makes `{{ .a }}` print through the job.
func (in instrumenter) action(node *parse.ActionNode) {
	in.pipeline(node.Pipe)
	if len(node.Pipe.Decl) > 0 {
		return
	}
	text, position := in.job.request.Documents[in.document].Text, int(node.Pos)
	start := strings.LastIndex(text[:position], "{{")
	end := position + strings.Index(text[position:], "}}") + len("}}")
	node.Pipe.Cmds = append(node.Pipe.Cmds, call("print_", node.Pos, in.site(start, end)))
}

func (in instrumenter) branch(node *parse.BranchNode, how string, movesDot bool) {
	in.pipeline(node.Pipe)
	node.Pipe.Cmds = append(node.Pipe.Cmds, in.through(how, node.Pipe.Pos))
	inner := in
	inner.atRoot = in.atRoot && !movesDot
	inner.list(node.List)
	in.list(node.ElseList)
}

func (in instrumenter) list(list *parse.ListNode) {
	if list == nil {
		return
	}
	for index, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.TextNode:
			span := in.site(int(node.Pos), int(node.Pos)+len(node.Text))
			copying := pipe(call("copy_", node.Pos, span))
			list.Nodes[index] = &parse.ActionNode{NodeType: parse.NodeAction, Pipe: copying}
		case *parse.ActionNode:
			in.action(node)
		case *parse.IfNode:
			in.branch(&node.BranchNode, "test_", false)
		case *parse.WithNode:
			in.branch(&node.BranchNode, "test_", true)
		case *parse.RangeNode:
			in.branch(&node.BranchNode, "reveal_", true)
		case *parse.TemplateNode:
			in.job.called = append(in.job.called, link{in.document, node.Name})
			if node.Pipe != nil {
				in.pipeline(node.Pipe)
			}
		}
	}
}
