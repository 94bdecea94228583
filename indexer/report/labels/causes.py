"""Vietnamese for the English that readers and jobs say. A cause is known by its telling words."""

import re

UNKNOWN_CAUSE = "không đọc được nội dung; hãy mở tệp rồi lưu lại dạng .docx hoặc PDF"

# The first that fits is taken.
_CAUSES = {
    # A class, its roster and its decisions
    "No submission could be read": "không đọc được bài nộp nào; hãy dùng tệp ZIP chứa bài của sinh viên",
    "nothing to compare it with": "chỉ có một bài nộp nên không có gì để so sánh; hãy gửi bài của cả lớp",
    "text to ignore": "không đọc được tệp đề bài; hãy lưu lại dạng .docx hoặc PDF",
    "vectors|reindex": "kho tài liệu cần được cập nhật; hãy báo người quản trị",
    "[Dd]ecisions": "tệp quyết định không đúng dạng; hãy lưu lại tệp này từ bảng của lớp",
    "roster.*row (\\d+) .* lost its digits": "danh sách lớp, dòng {0}: mã số bị cụt; hãy để cột ở dạng chữ",
    "roster.* both have the number (\\S+);": "danh sách lớp có hai người cùng mã số {0}; hãy sửa lại một mã",
    "[Rr]oster": "không đọc được danh sách lớp; hãy dùng tệp CSV hoặc Excel có cột họ tên và cột mã số",
    "link was handed in": "bài nộp chỉ là một đường dẫn; hãy mở đường dẫn rồi lưu bài về",
    # Any file
    "over the limit|One upload takes": "nội dung vượt quá giới hạn về kích thước; hãy giải nén hoặc chia nhỏ",
    "encrypted, or in": "tệp có mật khẩu hoặc thuộc Office 2003; hãy lưu một bản .docx không có mật khẩu",
    "2003|LibreOffice|\\.doc file|flat XML": "không đọc được dạng tệp Word cũ này; hãy lưu lại dạng .docx",
    "encrypted|password": "tệp có mật khẩu; hãy lưu một bản không có mật khẩu",
    "fonts do not": "phông chữ của tệp PDF không cho biết các chữ cái; hãy nộp bản Word, hoặc chạy OCR",
    "scanned|picture|OCR": "tệp là ảnh hoặc bản quét, không có chữ; hãy nộp bản Word, hoặc chạy OCR",
    "text is empty|holds no (document|page)": "không có chữ nào để kiểm tra",
    "file is empty": "tệp rỗng; hãy chép hoặc xuất lại tệp",
    "JSON": "nội dung không đúng dạng JSON; hãy sửa hoặc xuất lại tệp",
    "corrupt|cut short|unclosed tags": "tệp bị hỏng hoặc thiếu phần cuối; hãy chép hoặc lưu lại tệp",
    "no ZIP|method of compression": "không đọc được kiểu nén này; hãy giải nén, hoặc nén lại dạng ZIP",
    "not that of an? (\\S+) file": "nội dung không phải của một tệp {0}; hãy chép lại tệp, hoặc sửa đuôi tệp",
    "binary file|not a Word|no text document": "đây không phải tệp văn bản; hãy lưu dạng .docx hoặc PDF",
    "encoding|UTF-8": "không nhận ra bảng mã của văn bản; hãy lưu lại dạng UTF-8",
    "feed": "đây là nguồn tin RSS hoặc Atom không dùng được ở đây; hãy đưa từng bài vào",
    "not a file": "đây là lối tắt, không phải tệp; hãy đưa chính tệp đó vào",
    "column|field|cells|header|make it a string": "không rõ cột nào chứa văn bản; hãy kiểm tra các cột",
    "extra": "máy này chưa cài phần đọc dạng tệp đó; hãy báo người quản trị",
    "address|server|redirect": "không tải được trang; hãy kiểm tra địa chỉ rồi thử lại",
    "cannot be read \\(": "không mở được tệp; hãy kiểm tra tệp và quyền truy cập",
}
# A warning's label says what it means. These add what its message has beyond that.
_PARTICULARS = {
    "^([\\d,]+) character.* left out, beginning .(.*).$": "{0} ký tự, bắt đầu bằng “{1}”",
    "^([\\d,]+) letters were lost": "{0} chữ cái",
    "^([\\d,]+) syllables are broken": "{0} tiếng",
    "such as (U\\+\\w+), stand in ([\\d,]+)": "{1} chỗ, chẳng hạn ký tự {0}",
    "^([\\d,]+) words mix .* such as '(.*)'": "{0} từ, chẳng hạn “{1}”",
    "^([\\d,]+) page.* read by OCR": "{0} trang",
    "([\\d,]+) page.*, from page (\\d+), which are pictures": "{0} trang chỉ có hình, từ trang {1}",
    "prose set apart.* beginning .(.*).": "một phần đặt riêng trong bài, bắt đầu bằng “{0}”",
    "pictures that make up most": "Phần lớn tệp là hình ảnh. Nếu đó là bản quét, hãy chạy OCR trước.",
    "([\\d,]+) small pictures": "{0} hình nhỏ, có thể là công thức",
    "([\\d,]+) characters outside": "{0} ký tự nằm ngoài nội dung chính",
}


def cause_in_vietnamese(english: str) -> str:
    """Gives "" for a cause of no known kind."""
    return _first_fit(_CAUSES, english)


def particulars_in_vietnamese(english: str) -> str:
    return re.sub(r"(?<=\d),(?=\d{3})", ".", _first_fit(_PARTICULARS, english))


def _first_fit(wordings: dict[str, str], english: str) -> str:
    for pattern, wording in wordings.items():
        if found := re.search(pattern, english):
            return wording.format(*found.groups())
    return ""
