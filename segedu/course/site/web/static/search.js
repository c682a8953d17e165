// Sphinx finds the pages that hold each word, and scores them all alike. This puts first those that are
// about the whole phrase, and quotes each page.
{
  const phrase = (new URLSearchParams(location.search).get("q") ?? "").trim().toLowerCase();
  const place = (text, words) => text.toLowerCase().indexOf(words);

  function excerpt(paragraphs) {
    for (const words of [phrase, ...phrase.split(/\W+/).sort((a, b) => b.length - a.length)]) {
      const holding = paragraphs.filter((each) => place(each, words) >= 0);
      const text = holding.find((each) => each.length > 60) ?? holding[0];
      if (!text) continue;
      const start = text.lastIndexOf(" ", Math.max(place(text, words) - 80, 0)) + 1;
      return (start ? "…" : "") + text.slice(start).replace(/^(.{200}\S*) .*/, "$1…");
    }
    return paragraphs[0]?.slice(0, 200);
  }

  // Sphinx would mark every "k" on a page for "k-means".
  const parse = Search._parseQuery;
  Search._parseQuery = (query) => {
    const parsed = parse(query);
    parsed[3] = new Set(phrase.split(/\s+/).filter((word) => word.length > 2));
    localStorage.setItem("sphinx_highlight_terms", [...parsed[3]].join(" "));
    return parsed;
  };

  Scorer.score = (result) => {
    const [page, title, , , score] = result;
    const paragraphs = PARAGRAPHS[page] ?? [];
    const mentions = paragraphs.filter((text) => place(text, phrase) >= 0).length;
    result[3] = excerpt(paragraphs);
    const inTitle = place(title, phrase) >= 0 ? 20 + (40 * phrase.length) / title.length : 0;
    return score + inTitle + 3 * Math.sqrt(mentions);
  };
}
