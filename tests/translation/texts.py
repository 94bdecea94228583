"""Invented passages, each in both languages."""

BEES = (
    (
        "Some insects use a special dance to tell each other where to find flowers.",
        "Một số côn trùng dùng một điệu nhảy đặc biệt để báo cho nhau nơi tìm thấy hoa.",
    ),
    (
        "The angle of the dance shows the direction of the food in relation to the sun.",
        "Góc của điệu nhảy cho biết hướng của thức ăn so với mặt trời.",
    ),
    (
        "An Austrian scientist received the Nobel Prize for this discovery in 1973.",
        "Một nhà khoa học người Áo đã nhận giải Nobel nhờ phát hiện này vào năm 1973.",
    ),
    (
        "Today, pesticides and the loss of meadows threaten colonies all over the world.",
        "Ngày nay, thuốc trừ sâu và việc mất đi các đồng cỏ đang đe dọa các đàn trên khắp thế giới.",
    ),
    (
        "Without these insects, farmers would lose about a third of their fruit and vegetables.",
        "Nếu không có loài côn trùng này, nông dân sẽ mất khoảng một phần ba lượng trái cây và rau của họ.",
    ),
)
ENGLISH, VIETNAMESE = (" ".join(side) for side in zip(*BEES, strict=True))
SAME_SUBJECT = (
    "Nghề nuôi ong lấy mật ở Tây Nguyên phát triển mạnh nhờ những vườn cà phê rộng lớn. Mỗi đàn ong có một "
    "con ong chúa và hàng chục nghìn ong thợ. Người nuôi phải chở các thùng ong đi theo mùa hoa nở. Mật ong "
    "sau khi thu hoạch được lọc sạch rồi xuất khẩu sang nhiều nước."
)
BEFORE = "Sáng qua, hội đồng thành phố đã họp để bàn về kế hoạch mở rộng tuyến xe buýt ra ngoại thành."
AFTER = "Giá vé dự kiến sẽ được giữ nguyên cho đến hết năm sau, theo lời đại diện sở giao thông."
ESSAY = f"{BEFORE}\n{VIETNAMESE}\n{AFTER}"
SOURCE = f"The library opens at nine on weekdays. {ENGLISH} Our next issue is about Roman bridges."

# A textbook's account, a translation of it, and another writer's with the same points in the same order.
TEXTBOOK = (
    "SWOT analysis is a strategic planning tool used to evaluate a business. Strengths are internal "
    "attributes that give the firm an advantage over its competitors. Weaknesses are internal factors "
    "that put it at a disadvantage. Opportunities are external conditions that the firm could exploit. "
    "Threats are elements in the environment that could cause trouble for the business."
)
TEXTBOOK_TRANSLATED = (
    "Phân tích SWOT là công cụ hoạch định chiến lược dùng để đánh giá một doanh nghiệp. Điểm mạnh là các "
    "thuộc tính nội bộ đem lại cho công ty lợi thế so với đối thủ. Điểm yếu là các yếu tố nội bộ khiến "
    "công ty gặp bất lợi. Cơ hội là các điều kiện bên ngoài mà công ty có thể khai thác. Nguy cơ là các "
    "yếu tố trong môi trường có thể gây rắc rối cho doanh nghiệp."
)
OTHER_TEXTBOOK = (
    "Ma trận SWOT là công cụ giúp nhà quản trị phân tích tình hình doanh nghiệp trước khi đề ra chiến "
    "lược. Điểm mạnh là những gì doanh nghiệp làm tốt hơn đối thủ, như thương hiệu, vốn hay nhân lực. "
    "Điểm yếu là những hạn chế bên trong cần được khắc phục. Cơ hội là các yếu tố thuận lợi đến từ thị "
    "trường và chính sách. Thách thức là những yếu tố bên ngoài có thể gây khó khăn cho hoạt động kinh "
    "doanh."
)
