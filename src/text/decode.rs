//! Reads source and settings files in the encodings that editors save them in.

use std::borrow::Cow;

use encoding_rs::{EUC_KR, WINDOWS_1252};

use super::clean::{BOM, utf16};

/// The text of a file, with LF line ends and no byte order mark.
pub fn decode(bytes: &[u8]) -> String {
    let text: Cow<str> = match utf16(bytes) {
        Some(encoding) => encoding.decode(bytes).0,
        None => {
            let bytes = bytes.strip_prefix(BOM).unwrap_or(bytes);
            // Line by line, because a file that two editors have saved can mix encodings.
            let by_line =
                || bytes.split_inclusive(|&byte| byte == b'\n').map(decode_line).collect();
            str::from_utf8(bytes).map_or_else(|_| Cow::Owned(by_line()), Cow::Borrowed)
        }
    };
    if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") }
}

fn decode_line(line: &[u8]) -> Cow<'_, str> {
    let cp949 = || EUC_KR.decode_without_bom_handling_and_without_replacement(line);
    (str::from_utf8(line).ok().map(Cow::Borrowed))
        .or_else(cp949)
        .unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(line).0)
}
