"""Lottery bulletins: one wording, with new numbers each day."""

import random
from datetime import date, timedelta

PRIZES = {"đặc biệt": 1, "nhất": 1, "nhì": 2, "ba": 6, "tư": 4, "năm": 6, "sáu": 3, "bảy": 4}
OPENING = (
    "Kết quả xổ số kiến thiết miền Bắc mở thưởng ngày {day:%d/%m/%Y}. Buổi quay số diễn ra công khai tại "
    "trường quay của công ty, trước sự chứng kiến của hội đồng giám sát. Dưới đây là các dãy số trúng thưởng."
)
CLOSING = (
    "Người trúng thưởng mang vé còn nguyên vẹn cùng giấy tờ tùy thân đến văn phòng công ty hoặc đại lý gần "
    "nhất để nhận giải. Vé quá hạn, bị rách rời hoặc tẩy xóa sẽ không được trả thưởng. Mời bạn đọc đón xem "
    "kết quả của kỳ quay tiếp theo vào chiều mai."
)


def bulletin(number):
    chance, day = random.Random(number), date(2020, 1, 1) + timedelta(days=number)
    rows = (
        f"Giải {prize}: {' '.join(f'{chance.randrange(10**5):05}' for _ in range(count))}"
        for prize, count in PRIZES.items()
    )
    return {"id": f"bulletin {day}", "text": "\n".join((OPENING.format(day=day), *rows, CLOSING))}
