"""What the box says to people, in both of its languages."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Wording:
    ja: str
    en: str

    def of(self, language: str) -> str:
        return {"ja": self.ja, "en": self.en}[language]

    def after(self, subject: object) -> "Wording":
        return Wording(f"{subject}: {self.ja}", f"{subject}: {self.en}")
