"""The parts of a made-up thesis, each in several of the forms that faculties use."""

from tests.articles import article

_DOTS = "." * 40
_HEADINGS = ("MỞ ĐẦU", "CHƯƠNG 1. CƠ SỞ LÝ LUẬN", "1.1. Khái niệm", "1.2. Phân loại", "KẾT LUẬN", "PHỤ LỤC")
_SIGNATURE = "Huế, ngày 3 tháng 5 năm 2026\nSinh viên thực hiện\nKhúc Diệp Quyên"


def _contents(entry, between="\n"):
    return "MỤC LỤC\n" + between.join(entry.format(line, 3 * n + 1) for n, line in enumerate(_HEADINGS))


PARTS = {
    "cover": [
        "BỘ GIÁO DỤC VÀ ĐÀO TẠO\nTRƯỜNG ĐẠI HỌC MÂY TRẮNG\nKHÚC DIỆP QUYÊN\nQUẢN LÝ NƯỚC NGỌT Ở ĐẢO NHỎ\n"
        "Chuyên ngành: Quản lý tài nguyên\nLUẬN VĂN THẠC SĨ\n"
        "Người hướng dẫn khoa học: TS. Lã Thị Gió\nHuế, 2026",
        "Trường Cao đẳng Sông Quê Khoa Du lịch Báo cáo thực tập\n"
        "Họ và tên: Ninh Tuệ Khuê Lớp: DL2 MSSV: 2200101",
        "WHITE CLOUD UNIVERSITY\nFresh Water on Small Islands\nA thesis for the degree of Master\n"
        "Supervisor: Dr La Thi Gio\nHue, 2026",
        "MINISTRY OF WATER\nWHITE CLOUD UNIVERSITY\nWells on small islands\n"
        "Submitted to the faculty as a part of what is asked for the degree of Master.\nHue, 2026",
    ],
    "form": [
        f"NHẬN XÉT CỦA GIÁO VIÊN HƯỚNG DẪN\n{_DOTS}\n{_DOTS}\nĐiểm: {_DOTS}\nGiáo viên hướng dẫn\n(Ký tên)",
        "Phiếu đánh giá khóa luận\nHọ tên sinh viên: Khúc Diệp Quyên\n1. Ưu điểm:\n"
        "Sinh viên chăm chỉ, hoàn thành khóa luận đúng hạn.\n2. Kết luận:\n"
        "Người nhận xét (ký và ghi rõ họ tên)",
        "GIẤY XÁC NHẬN THỰC TẬP\n1. Về ý thức:\nĐến trạm từ sớm, giữ gìn máy đo, chưa nghỉ buổi nào.\n"
        "2. Kết quả\nĐã vẽ xong bản đồ giếng của cả ba thôn.\nTrạm trưởng (ký tên)",
    ],
    "pledge": [
        "LỜI CAM ĐOAN\nTôi cam đoan luận văn là công trình của riêng tôi. Số liệu trong đó là trung thực, "
        f"và chưa từng được công bố ở nơi nào khác.\n{_SIGNATURE}",
        "Lời cam đoan: Em xin cam đoan đã tự làm bài này và không sao chép của ai.",
        "Declaration\nI declare that this thesis is my own work, and has not been submitted before.",
        "Statement of originality\nNo page of this work has been submitted for another degree.",
    ],
    "thanks": [
        "LỜI CẢM ƠN\nEm biết ơn cô Gió, người đã tận tình chỉ bảo em.\nGia đình và bạn bè đã động viên em "
        f"suốt bốn năm.\nBài làm khó tránh khỏi thiếu sót, em mong được góp ý.\n{_SIGNATURE}",
        "Acknowledgements\nI am grateful to my supervisor for her patience, and I thank my family.",
    ],
    "contents": [
        _contents("{} " + _DOTS + " {}"),
        _contents("{}\t{}"),
        _contents("{}……{}", " "),
        _contents("{} {}", " "),
        _contents("{}") + "\n2.1. Một phụ lục nữa",
        "Danh mục các bảng, hình vẽ\n"
        + "\n".join(f"Bảng 2.{n}. Lượng mưa năm thứ {n} {_DOTS} {n + 9}" for n in (1, 2, 3)),
        "DANH MỤC CHỮ VIẾT TẮT\nUBND Ủy ban nhân dân\nTNN: Tài nguyên nước ở trên và dưới mặt đất.\n"
        "GDP Gross Domestic Product",
        "List of symbols and abbreviations\nq\tflow from one well.\nh\tdepth of the water.\nsal\tsalinity",
    ],
}
UNHEADED_FORM = (
    "SỔ THEO DÕI\nTuần\tViệc đã làm\tSố giờ\n1\tĐo mực nước ở các giếng phía bắc đảo\t20\n"
    "Nơi làm việc: trạm thủy văn\nCần đo lại vào mùa khô, khi giếng cạn nhất.\n☐ Đạt ☐ Chưa đạt"
)
ENTRIES = "[1] Lê An (2020), Nước và đảo, NXB Mây.\n[2] Vũ Hà, Giếng làng, https://example.org/gieng"


def body(seed):
    return f"MỞ ĐẦU\n{article(seed, 150)}\nCHƯƠNG 1. CƠ SỞ LÝ LUẬN\n{article(f'{seed} 1', 150)}"


def thesis(chance, seed):
    """With a cover, then some of the other parts in any order, a quotation, and a reference list."""
    labels = ["cover", *chance.sample(list(PARTS)[1:], chance.randint(1, 4))]
    front = "\n".join(chance.choice(PARTS[label]) for label in labels)
    return f"{front}\n{body(seed)} Sách viết: “{article(f'{seed} q', 45)}”\nTÀI LIỆU THAM KHẢO\n{ENTRIES}"
