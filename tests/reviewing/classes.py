"""Classes to review: essays of made-up syllables under a real cover, handed in as Moodle would give them."""

from itertools import product

import docx

from tests.articles import article

NAMES = [
    " ".join(parts)
    for parts in product(
        ("Khúc", "Ninh", "Giáp", "Quách", "Uông"), ("Diệp", "Tuệ"), ("Quyên", "Khuê", "Uyển")
    )
]
QUESTION = (
    "Anh/chị hãy phân tích ảnh hưởng của việc học trực tuyến tới thói quen đọc sách của sinh viên, "
    "nêu ví dụ từ chính lớp mình và đề xuất hai việc mà thư viện có thể làm ngay."
)


def cover(name="……", number="……"):
    return (
        "TRƯỜNG ĐẠI HỌC MÂY TRẮNG\nKHOA THÔNG TIN THƯ VIỆN\nTIỂU LUẬN CUỐI KỲ MÔN VĂN HÓA ĐỌC\n"
        f"Giảng viên: TS. Lã Thị Gió Nam\nSinh viên thực hiện: {name}\nMã số sinh viên: {number}\n"
        f"Huế, tháng 5 năm 2026\nĐề bài: {QUESTION}\nLỜI CAM ĐOAN\n"
        "Tôi xin cam đoan đã tự viết bài này, đã ghi rõ nguồn của mọi ý lấy từ người khác, "
        "và chịu trách nhiệm nếu có điều gì không đúng sự thật.\nBÀI LÀM\n"
    )


def own(seed, *lengths):
    """Paragraphs that no other seed has."""
    return "\n".join(article(f"{seed} {n}", length) for n, length in enumerate(lengths))


def moodle_folder(folder, name):
    path = folder / f"{name}_{9000 + NAMES.index(name)}_assignsubmission_file_"
    path.mkdir(parents=True, exist_ok=True)
    return path


def hand_in(folder, name, text, file="bai.txt", with_cover=True):
    path = moodle_folder(folder, name) / file
    path.write_text(cover(name, 2200100 + NAMES.index(name)) * with_cover + text, "utf-8")
    return path


def hand_in_word(folder, name, fill):
    """`fill` adds to a Word document that has the cover."""
    document = docx.Document()
    for line in cover(name, 2200100 + NAMES.index(name)).splitlines():
        document.add_paragraph(line)
    fill(document)
    document.save(moodle_folder(folder, name) / "bai.docx")


def class_of(folder, *texts, with_cover=True):
    for name, text in zip(NAMES, texts, strict=False):
        hand_in(folder, name, text, with_cover=with_cover)
    return folder


def by_name(review):
    """The rows, in the order of NAMES."""
    return sorted(review.submissions, key=lambda row: NAMES.index(row.name))


def codes(row):
    return [warning.code for warning in row.warnings]
