"""The form for a reader's own table, as the tests and the benchmark drive it."""

from playwright.sync_api import expect

OWN = "book/appendix/your_own_data.html"
DROP = """(target, [name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
ROWS = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"


class Form:
    def __init__(self, page):
        self.box = page.locator("#lc-own")
        self.findings = self.box.locator(".lc-findings")

    def wait(self):
        form = self.box.locator("form")
        expect(form).to_have_attribute("aria-busy", "false", timeout=400_000)

    def read(self, name):
        """What the form says of a file, once it has looked."""
        status = self.box.locator("form .lc-verdict")
        self.wait()
        status.filter(has_not_text="…").filter(has_text=name).wait_for(timeout=400_000)
        return status.text_content()

    def give(self, name, content):
        self.box.locator("form .lc-verdict").evaluate("line => line.textContent = ''")
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        self.box.locator("[type=file]").set_input_files(file)
        return self.read(name)

    def drop(self, name, content):
        self.box.evaluate(DROP, [name, [*content]])
        return self.read(name)

    def choose(self, **choices):
        for name, value in choices.items():
            self.box.locator(f"select[name={name}]").select_option(value)
            self.wait()

    def tick(self, label):
        self.box.get_by_label(label, exact=True).click()
        self.wait()

    def press(self, button):
        self.box.locator("form").get_by_role("button", name=button).click()

    def compare(self):
        self.press("Compare the models")
        return self.verdict

    @property
    def verdict(self):
        self.wait()
        return self.box.locator("form + .lc-verdict").text_content()

    @property
    def text(self):
        return self.box.locator("form").text_content()

    def numbers(self, name):
        """Those in the first row of the results that has this name."""
        rows = self.findings.locator("tr").evaluate_all(ROWS)
        row = next(rest for first, *rest in rows if first == name)
        return [float(cell.replace("−", "-").replace(",", "")) for cell in row]
