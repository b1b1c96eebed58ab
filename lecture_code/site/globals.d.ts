// What the libraries, cells.js and the list that the build writes, leave for our scripts.
// deno-lint-ignore-file no-explicit-any no-var
declare var Reveal: any;
declare var RevealNotes: any;
declare var MiniSearch: any;
declare var katex: any;
declare var cells: any;
declare var searchEntries: { url: string; title: string; text: string; symbols: string; page: string }[];
