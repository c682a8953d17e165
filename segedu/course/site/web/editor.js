// A CodeMirror editor for Python. Its colors are in segedu.css, where they follow the theme.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

export function makeEditor({ text, label, onChange, onRun }) {
  const run = () => (onRun(), true);
  const view = new EditorView({
    doc: text,
    extensions: [
      python(), lineNumbers(), history(), bracketMatching(), indentOnInput(), indentUnit.of("    "),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
      keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }]),
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
    ],
  });
  view.dom.addEventListener("keydown", (event) => event.stopPropagation()); // Sphinx takes "/" for its search
  return {
    element: view.dom,
    get text() {
      return view.state.doc.toString();
    },
    set text(insert) {
      if (insert !== this.text) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
    },
  };
}
