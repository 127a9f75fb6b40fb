// Shows the answers behind a bar. Text goes in only as textContent, so a model's words are never markup.
const { arms, prompts, families } = JSON.parse(document.getElementById("data").textContent);
const ids = ["answers-heading", "arm", "label", "other", "back", "count", "shown", "more"];
const [heading, arm, label, other, back, count, shown, more] = ids.map((id) => document.getElementById(id));
const QUESTIONS_AT_A_TIME = 20;
const spoken = (name) => name.replaceAll("_", " ");
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const questionOf = (row) => prompts[row[0]][0];
const labelled = (rows, name) => rows.filter((row) => !name || row[2] === name || familyOf.get(row[2]) === name);
const familyOf = new Map(Object.entries(families));
const options = (members) => members.map(([id, one]) => new Option(one.name, id));

const bySetup = Map.groupBy(Object.entries(arms), ([, one]) => one.setup);
for (const [setup, members] of bySetup) arm.append(make("optgroup", { label: setup }, ...options(members)));

// Options swap places between epochs, so an answer whose prompt is not the one above it carries its own.
function side(name, rows, prompt) {
  const answers = rows.map(([asked, epoch, school, text]) => {
    const own = asked === prompt ? "" : `, asked as: ${prompts[asked][1].split("\n").at(-1)}`;
    return make("p", { className: "answer" }, make("small", {}, `${spoken(school)}${epoch === null ? "" : `, epoch ${epoch}`}${own}`), text);
  });
  return make("div", {}, make("h3", {}, name), ...answers);
}

function show() {
  const [one, two] = [arms[arm.value], arms[other.value]];
  const rows = labelled(one.rows, label.value);
  const questions = [...Map.groupBy(rows, questionOf)];
  const others = Map.groupBy(two?.rows ?? [], questionOf);
  count.textContent = `${rows.length} of ${one.rows.length} from ${one.name}, on ${one.setup}.`;
  shown.replaceChildren();
  shown.scrollTop = 0;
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
    if (!questions.length && document.activeElement === more) shown.focus({ preventScroll: true });
    more.hidden = !questions.length;
  };
  more.onclick();
}

function choose(id, wanted = "") {
  const { rows, setup, baseline } = arms[id];
  const given = rows.map((row) => row[2]);
  const names = new Set([...given.map((name) => familyOf.get(name)), ...given.sort(), wanted].filter(Boolean));
  const counted = [...names].map((name) => new Option(`${spoken(name)} (${labelled(rows, name).length})`, name));
  label.replaceChildren(new Option("anything", ""), ...counted);
  other.replaceChildren(new Option("nothing", ""), ...options(bySetup.get(setup).filter(([key]) => key !== id)));
  [arm.value, label.value, other.value] = [id, wanted, baseline ?? ""];
  show();
}

function follow() {
  const [place, id, wanted] = location.hash.split("/");
  if (place !== "#answers" || !Object.hasOwn(arms, id)) return;
  choose(id, wanted);
  heading.scrollIntoView();
  heading.focus({ preventScroll: true });
}

arm.onchange = () => choose(arm.value, labelled(arms[arm.value].rows, label.value).length ? label.value : "");
label.onchange = other.onchange = show;
addEventListener("popstate", follow);
document.addEventListener("click", (event) => {
  const bar = event.target.closest("svg a");
  if (!bar) return;
  event.preventDefault();
  history.pushState(null, "", bar.getAttribute("href"));
  follow();
  back.hidden = false;
  back.onclick = () => {
    bar.closest("figure").scrollIntoView();
    bar.focus();
  };
});
choose(Object.keys(arms).find((id) => arms[id].baseline !== null) ?? arm.value);
follow();
