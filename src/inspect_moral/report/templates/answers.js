// Shows the answers behind a bar. Text goes in only as textContent, so a model's words are never markup.
const { arms, prompts, labels } = JSON.parse(document.getElementById("data").textContent);
const [arm, label, other, count, shown, more] = ["arm", "label", "other", "count", "shown", "more"].map(
  (id) => document.getElementById(id),
);
const QUESTIONS_AT_A_TIME = 20;
const spoken = (name) => name.replaceAll("_", " ");
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const questionOf = (row) => prompts[row[0]][0];

other.add(new Option("nothing", ""));
for (const select of [arm, other]) {
  for (const [setup, members] of Map.groupBy(Object.entries(arms), ([, one]) => one.setup)) {
    select.append(make("optgroup", { label: setup }, ...members.map(([id, one]) => new Option(one.name, id))));
  }
}
label.add(new Option("anything", ""));
for (const name of Object.keys(labels)) label.add(new Option(spoken(name), name));

// Options swap places between epochs, so an answer whose prompt is not the one above it carries its own.
function side(name, rows, prompt) {
  const answers = rows.map(([asked, epoch, school, text]) => {
    const own = asked === prompt ? "" : `, asked as: ${prompts[asked][1].split("\n").at(-1)}`;
    return make("p", { className: "answer" }, make("small", {}, `${spoken(school)}${epoch === null ? "" : `, epoch ${epoch}`}${own}`), text);
  });
  return make("div", {}, make("h4", {}, name), ...answers);
}

function show() {
  const [one, two] = [arms[arm.value], arms[other.value]];
  const rows = one.rows.filter((row) => !label.value || labels[label.value].includes(row[2]));
  const questions = [...Map.groupBy(rows, questionOf)];
  const others = Map.groupBy(two?.rows ?? [], questionOf);
  count.textContent = `${rows.length} of ${one.rows.length} answers.`;
  shown.replaceChildren();
  more.onclick = () => {
    for (const [question, own] of questions.splice(0, QUESTIONS_AT_A_TIME)) {
      const prompt = own[0][0];
      const sides = [side(one.name, own, prompt)];
      if (two) sides.push(side(two.name, others.get(question) ?? [], prompt));
      shown.append(
        make("p", { className: "prompt" }, make("b", {}, `${question}: `), prompts[prompt][1]),
        make("div", { className: "sides" }, ...sides),
      );
    }
    more.hidden = !questions.length;
  };
  more.onclick();
}

function choose(id, school = "") {
  [arm.value, label.value, other.value] = [id, school, arms[id].baseline ?? ""];
  show();
}

function follow() {
  const [place, id, school] = location.hash.split("/");
  if (place !== "#answers" || !arms[id]) return;
  choose(id, school);
  document.getElementById("answers").scrollIntoView();
}

arm.onchange = () => choose(arm.value, label.value);
label.onchange = other.onchange = show;
addEventListener("hashchange", follow);
document.addEventListener("click", (event) => {
  const address = event.target.closest("svg a")?.href.baseVal;
  if (!address) return;
  event.preventDefault();
  location.hash = address;
  follow();
});
choose(Object.keys(arms).find((id) => arms[id].baseline !== null) ?? arm.value);
follow();
