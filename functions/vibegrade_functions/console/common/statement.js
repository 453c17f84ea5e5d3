// A problem as the candidate reads it.

import { h } from "./dom.js";
import { t } from "./language.js";
import { markdown } from "./markdown.js";

export const statement = (text, samples) => [markdown(text), samples.map(sample)];

function sample({ input, answer }, index) {
  const part = (name, data) =>
    h("figure", h("figcaption", `${name} ${index + 1}`), h("pre", { tabindex: 0 }, shown(data)));
  return h(
    "div.sample",
    part(t("Sample input", "예제 입력"), input),
    part(t("Sample output", "예제 출력"), answer),
  );
}

// Long test data is `{sha256, size}`.
const shown = (data) =>
  data?.sha256 ? t("(too long to show)", "(너무 길어 표시하지 않습니다)") : data;
