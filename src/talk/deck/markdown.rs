//! A slide's body, as blocks of styled words.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Emphasis {
    pub is_strong: bool,
    pub is_italic: bool,
    pub is_code: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Paragraph,
    Heading,
    Quote,
    /// With its number, if it has one.
    Item(Option<u64>),
    /// With its language.
    Code(String),
}

/// One paragraph, heading, list item or piece of code in a slide's body.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub kind: Kind,
    /// How many lists it is in.
    pub depth: usize,
    /// What one click reveals: a block at the top, or an item with all that is under it. Counted from 0.
    pub point: usize,
    pub words: Vec<(String, Emphasis)>,
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    /// The next number of each list that is open.
    lists: Vec<Option<u64>>,
    emphasis: Emphasis,
    is_quoting: bool,
    is_open: bool,
}

impl Reader {
    fn begin(&mut self, kind: Kind) {
        let depth = self.lists.len();
        let is_new_point = depth == 0 || (depth == 1 && matches!(kind, Kind::Item(_)));
        let point = self.blocks.last().map_or(0, |last| last.point + usize::from(is_new_point));
        self.blocks.push(Block { kind, depth, point, words: Vec::new() });
        self.is_open = true;
    }

    fn add(&mut self, text: &str, emphasis: Emphasis) {
        if !self.is_open {
            self.begin(if self.is_quoting { Kind::Quote } else { Kind::Paragraph });
        }
        if let Some(block) = self.blocks.last_mut() {
            block.words.push((text.into(), emphasis));
        }
    }

    fn take(&mut self, event: Event<'_>) {
        match event {
            Event::Start(Tag::Heading { .. }) => self.begin(Kind::Heading),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                self.begin(Kind::Code(language.into_string()))
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => self.begin(Kind::Code(String::new())),
            Event::Start(Tag::List(first)) => self.lists.push(first),
            Event::Start(Tag::Item) => {
                let number =
                    self.lists.last_mut().and_then(|next| next.as_mut().map(|next| std::mem::replace(next, *next + 1)));
                self.begin(Kind::Item(number));
            }
            Event::Start(Tag::BlockQuote(_)) => self.is_quoting = true,
            Event::Start(Tag::Strong) => self.emphasis.is_strong = true,
            Event::Start(Tag::Emphasis) => self.emphasis.is_italic = true,
            Event::End(TagEnd::List(_)) => _ = self.lists.pop(),
            Event::End(TagEnd::BlockQuote(_)) => self.is_quoting = false,
            Event::End(TagEnd::Strong) => self.emphasis.is_strong = false,
            Event::End(TagEnd::Emphasis) => self.emphasis.is_italic = false,
            Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::Item | TagEnd::HtmlBlock,
            ) => {
                self.is_open = false;
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.add(&text, self.emphasis),
            Event::Code(text) => self.add(&text, Emphasis { is_code: true, ..self.emphasis }),
            Event::SoftBreak => self.add(" ", self.emphasis),
            Event::HardBreak => self.add("\n", self.emphasis),
            _ => {}
        }
    }
}

pub fn blocks(body: &str) -> Vec<Block> {
    let mut reader = Reader::default();
    Parser::new_ext(body, Options::ENABLE_SMART_PUNCTUATION).for_each(|event| reader.take(event));
    reader.blocks
}

/// What a body has that a slide cannot show.
pub fn unsupported(body: &str) -> Option<&'static str> {
    Parser::new_ext(body, Options::ENABLE_TABLES).find_map(|event| match event {
        Event::Start(Tag::Image { .. }) => Some("a picture goes in the key image, not in the body"),
        Event::Start(Tag::Table(_)) => Some("tables are not shown; put one in a code block, or in a picture"),
        _ => None,
    })
}

pub fn points(body: &str) -> usize {
    blocks(body).last().map_or(0, |block| block.point + 1)
}

/// Those from the first item of a list on or, with no list, all but the first.
pub fn points_to_reveal(body: &str) -> usize {
    let first_item = blocks(body).iter().find(|block| matches!(block.kind, Kind::Item(_))).map(|block| block.point);
    points(body).saturating_sub(first_item.unwrap_or(1))
}

/// TOML keeps the indentation of a long string, which Markdown would take for code.
pub fn unindented(body: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = body.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    body.lines().map(|line| line.get(common..).unwrap_or("")).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_and_what_is_under_it_are_one_point_and_code_keeps_its_indentation() {
        let body = unindented("  Intro\n\n  3. a **b**\n     - c\n  4. d\n\n  ```py\n  if x:\n      y\n  ```\n");
        let outline: Vec<_> = blocks(&body).into_iter().map(|block| (block.kind, block.depth, block.point)).collect();
        let expected = [
            (Kind::Paragraph, 0, 0),
            (Kind::Item(Some(3)), 1, 1),
            (Kind::Item(None), 2, 1),
            (Kind::Item(Some(4)), 1, 2),
            (Kind::Code("py".into()), 0, 3),
        ];
        assert_eq!(outline, expected);
        assert_eq!(blocks(&body)[4].words[0].0, "if x:\n    y\n");
        assert_eq!(points_to_reveal(&body), 3);
    }
}
