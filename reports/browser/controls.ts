// Shows only the controls of one status.
import { element, elements } from './dom.ts';

export function connectControlFilters(): void {
  for (const framework of elements('#controls .framework')) {
    const choice = element<HTMLSelectElement>('.control-status', framework);
    const show = (status: string): void => {
      choice.value = status;
      for (const control of elements('.control', framework))
        control.hidden = Boolean(status) && control.dataset.status !== status;
    };
    choice.addEventListener('change', () => show(choice.value));
    // A link must find its control, and paper has them all.
    document.addEventListener(
      'click',
      ({ target }) => (target as Element).closest('a[href*="at=control-"]') && show(''),
      { capture: true },
    );
    window.addEventListener('beforeprint', () => show(''));
  }
}
