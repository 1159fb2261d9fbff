// CodeMirror, set up for Python. It numbers lines as the whole file does, lesson included, so a
// number means the same in the editor, a verdict, a traceback and a download.

import * as cm from "../vendor/libraries.js";

const { tags } = cm;
const COLOURS = cm.HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: tags.string, class: "s" },
  { tag: tags.number, class: "mi" },
  { tag: tags.comment, class: "c1" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
]);

const setMarks = cm.StateEffect.define();
const marks = cm.StateField.define({
  create: () => cm.Decoration.none,
  update(value, change) {
    const effect = change.effects.find((each) => each.is(setMarks));
    return effect ? effect.value : value.map(change.changes);
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});

export class Editor {
  /** Without `onEdit`, it can only be read. */
  constructor(parent, text, { label, linesAbove = 0, onEdit }) {
    this.linesAbove = linesAbove;
    parent.replaceChildren();
    const extensions = [
      // Esc lets Tab leave, even when it also closes a list of completions.
      cm.Prec.highest(cm.keymap.of([{ key: "Escape", run: (view) => view.setTabFocusMode(2000) }])),
      cm.basicSetup,
      cm.python(),
      cm.indentUnit.of("    "),
      cm.keymap.of(onEdit ? [cm.indentWithTab] : []),
      // The page checks at these keys, so the editor must not also add a line.
      cm.Prec.highest(cm.keymap.of([{ key: "Mod-Enter", run: () => true }])),
      cm.syntaxHighlighting(COLOURS),
      cm.lineNumbers({ formatNumber: (number) => String(number + linesAbove) }),
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": "keys" }),
      cm.EditorState.readOnly.of(!onEdit),
      cm.EditorView.updateListener.of((update) => {
        if (update.docChanged && !this.isLoading) onEdit(this.text);
      }),
      marks,
    ];
    this.view = new cm.EditorView({ parent, doc: text, extensions });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** Shows text that is already stored. */
  load(text) {
    this.isLoading = true;
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
    this.isLoading = false;
    this.mark(null);
  }

  /** Marks one line as wrong, or none. */
  mark(number) {
    const wrong = cm.Decoration.line({ class: "wrong-line" });
    const ranges = number ? [wrong.range(this.#line(number).from)] : [];
    this.view.dispatch({ effects: setMarks.of(cm.Decoration.set(ranges)) });
    if (number) this.#reveal(ranges[0].from);
  }

  goTo(number) {
    this.view.dispatch({ selection: { anchor: this.#line(number).to }, scrollIntoView: true });
    this.view.focus();
  }

  /** Scrolls the editor alone, since the learner may be reading the verdict below it. */
  #reveal(position) {
    const { top, bottom } = this.view.lineBlockAt(position);
    const box = this.view.scrollDOM;
    const isInView = top >= box.scrollTop && bottom <= box.scrollTop + box.clientHeight;
    if (!isInView) box.scrollTop = top - box.clientHeight / 2;
  }

  #line(number) {
    const { doc } = this.view.state;
    return doc.line(Math.min(Math.max(number - this.linesAbove, 1), doc.lines));
  }
}
